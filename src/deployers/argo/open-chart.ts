import { childPath } from '../../base/path.ts';
import { hasDoubt } from '../../model/doubt.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { fileOf } from '../../model/origin.ts';
import type { Unit } from '../../model/world.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { GUESSES } from '../../tools/guesses.ts';

const PRINTED_VALUE = /\{\{-? *\$?\.Values\.([\w.]+) *(?:\| *s?quote *)?-?\}\}/g;
const WHOLE_VALUES = /\.Values[\s|)]/;

/** `superseded`: the chart's `ci/` values are rendered too. `partial`: it waits for values from elsewhere. */
type Standing = 'superseded' | 'partial' | undefined;

/**
 * How far to trust a declaration that a chart gives with its defaults or with guessed values, when nothing in view deploys the chart.
 * Values flow down an app of apps, so the doubt passes to whatever a template declares below it.
 */
export function standingOf(repository: Repository, declaration: KubeObject, parent: Unit | undefined): Standing {
  if (!parent || declaration.origin.kind !== 'template') return undefined;
  if (parent.deployer === 'argo' && parent.declaration) {
    return standingOf(repository, parent.set ?? parent.declaration, parent.parent);
  }
  if (hasDoubt(parent, 'values-guessed')) return 'partial';
  const directory = hasDoubt(parent, 'default-values') ? parent.charts[0]?.directory : undefined;
  if (directory === undefined) return undefined;
  const { tree } = repository;
  if (tree.list(childPath(directory, 'ci')).some((name) => name.endsWith('-values.yaml'))) return 'superseded';
  const defaults = repository.documentsOf(childPath(directory, 'values.yaml'))?.[0];
  const template = repository.textOf(fileOf(declaration.origin)) ?? '';
  const isPartial =
    lacksValue(template, defaults) || tree.list(directory).some((name) => GUESSES.otherValuesFile.test(name));
  return isPartial ? 'partial' : undefined;
}

function lacksValue(template: string, defaults: Field | undefined): boolean {
  if (!defaults?.entries().length) return template.includes('.Values');
  if (WHOLE_VALUES.test(template) && [...defaults.leaves()].some(([, leaf]) => !leaf.present)) return true;
  return [...template.matchAll(PRINTED_VALUE)].some(([, path = '']) => !defaults.at(...path.split('.')).text());
}
