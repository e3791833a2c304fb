/** Scaffolds and generators keep charts and Applications with holes, which nothing deploys as they stand. */
import type { KubeObject } from '../model/object.ts';
import { fileOf } from '../model/origin.ts';
import { anything, type Failure, type Rendered } from '../model/rendered.ts';
import type { Repository } from '../snapshot/repository.ts';

const TOKEN = /<[A-Z][A-Z\d_]+>|\b__[A-Za-z]\w*__\b/;
/** No object can have such a name. `${SERVICE_NAME}` is a variable instead. */
const NAME_TOKEN = /(?:^|-)[A-Z]+(?:_[A-Z]+)+(?:-|$)/;
const FOREIGN_ACTION = /\{\{<|\{%|<%|\{\{-?\s*cookiecutter\./;

/** Whether a placeholder stands in its name, or in where it reads from or deploys to. */
export function isScaffold(declaration: KubeObject): boolean {
  const spec = declaration.at('spec');
  const places = [
    declaration.at('metadata', 'name'),
    spec.at('source', 'repoURL'),
    spec.at('destination'),
    spec.at('path'),
  ];
  return (
    NAME_TOKEN.test(declaration.name) ||
    places.some((place) => [...place.leaves()].some(([, field]) => TOKEN.test(field.string() ?? '')))
  );
}

/** An open chart's render, with a gap in place of each failure that another tool's placeholders explain. */
export function excusingPlaceholders(repository: Repository, chartFile: string, content: Rendered): Rendered {
  const withoutComments = (file: string) => (repository.textOf(file) ?? '').replace(/(?:^|\s)#.*/gm, '');
  const isExcused = ({ kind, at }: Failure) =>
    TOKEN.test(/^name:.*/m.exec(withoutComments(chartFile))?.[0] ?? '') ||
    (kind === 'unreadable' && [TOKEN, FOREIGN_ACTION].some((hole) => hole.test(withoutComments(fileOf(at)))));
  const excused = content.failures.filter(isExcused);
  const gaps = excused.map(({ at }) => ({
    reason: 'this chart holds placeholders for another tool, and does not render as it stands',
    remedy: 'lint what that tool writes',
    at,
    hides: anything,
  }));
  return {
    ...content,
    gaps: [...content.gaps, ...gaps],
    failures: content.failures.filter((each) => !excused.includes(each)),
  };
}
