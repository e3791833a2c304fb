/** Recognises charts and declarations that hold placeholders, which a generator fills in before they are deployed. */

import { memoize } from '../base/collections.ts';
import { ancestors, basename, childPath } from '../base/path.ts';
import type { KubeObject } from '../model/object.ts';
import { fileOf } from '../model/origin.ts';
import { type Failure, type Rendered, withGapsFor } from '../model/rendered.ts';
import type { Repository } from '../snapshot/repository.ts';
import { GUESSES } from '../tools/guesses.ts';

/** Whether a placeholder stands in its name, or in where it reads from or deploys to. */
export const isScaffold = memoize((declaration: KubeObject): boolean => {
  const spec = declaration.at('spec');
  const places = [
    declaration.at('metadata', 'name'),
    spec.at('source', 'repoURL'),
    spec.at('source', 'path'),
    spec.at('destination'),
    spec.at('path'),
  ];
  return (
    GUESSES.placeholderInName.test(declaration.name) ||
    places.some((place) => [...place.leaves()].some(([, field]) => GUESSES.placeholder.test(field.string() ?? '')))
  );
});

/** Whether it lies in a software template, which Backstage fills in as it copies it. */
export const isInSoftwareTemplate = (repository: Repository, path: string): boolean =>
  [...ancestors(path)].some(
    (directory) =>
      directory !== '.' && repository.mentions(childPath(directory, 'template.yaml'), 'scaffolder.backstage.io'),
  );

/** Whether Terraform fills in the `${…}` of a file before anything applies it. */
export const isTerraformTemplate = (repository: Repository, file: string): boolean =>
  repository.mentions(file, '${') && terraformTemplatesIn(repository).has(basename(file));

/** By name alone, since the directory is usually an expression. */
const terraformTemplatesIn = (repository: Repository): ReadonlySet<string> =>
  repository.query('terraform templates', (read) => {
    const texts = read.files.filter((file) => /\.(?:tf|tofu)$/.test(file)).map((file) => read.textOf(file) ?? '');
    const calls = texts.flatMap((text) => [...text.matchAll(/\btemplatefile\(\s*"([^"\n]+)"/g)]);
    return new Set(calls.map(([, path = '']) => basename(path)));
  });

/** An open chart's render, with a gap in place of each failure that another tool's placeholders explain. */
export function excusingPlaceholders(repository: Repository, chartFile: string, content: Rendered): Rendered {
  const withoutComments = (file: string) => (repository.textOf(file) ?? '').replace(/(?:^|\s)#.*/gm, '');
  const isExcused = ({ kind, at }: Failure) =>
    GUESSES.placeholder.test(/^name:.*/m.exec(withoutComments(chartFile))?.[0] ?? '') ||
    // Helm never renders `Chart.yaml`, so an action there is another tool's.
    /^\w+: +\{\{/m.test(withoutComments(chartFile)) ||
    // The Yamale schema that a repository holds its charts to has the same file name.
    /^name: +str\(/m.test(withoutComments(chartFile)) ||
    (kind === 'unreadable' &&
      [GUESSES.placeholder, GUESSES.foreignTemplateAction].some((hole) => hole.test(withoutComments(fileOf(at)))));
  return withGapsFor(content, isExcused, {
    reason: 'this chart holds placeholders for another tool, and does not render as it stands',
    remedy: 'lint what that tool writes',
  });
}
