import { TemplateError } from '../../render/gotemplate/errors.ts';
import { functionsOf } from '../../render/gotemplate/function.ts';
import { BUILTINS } from '../../render/gotemplate/functions/builtins.ts';
import { SPRIG } from '../../render/gotemplate/functions/sprig/index.ts';
import { renderTemplate } from '../../render/gotemplate/index.ts';

const functions = functionsOf(BUILTINS, SPRIG);

/**
 * Argo CD gives a release's name to Helm as `--name-template`, which is run with Sprig and no data. One that fails stays
 * as it is written, for Helm to refuse.
 */
export function runNameTemplate(template: string): string | undefined {
  try {
    return renderTemplate(template, {}, { functions, missingKey: 'invalid' }).text;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return error.kind === 'declined' || error.kind === 'limit' ? undefined : template;
  }
}
