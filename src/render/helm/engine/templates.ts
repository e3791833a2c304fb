import { cachePer, compareText } from '../../../base/collections.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import { preferred } from '../../gotemplate/run/run.ts';
import type { Body } from '../../gotemplate/syntax/tree.ts';
import type { ChartFile } from '../chart/file.ts';
import type { Member } from '../chart/members.ts';
import type { MemberFile, Release } from '../release/release.ts';
import { parseFile } from './parse.ts';

export interface NamedFile extends MemberFile {
  /** Helm's name for it, as `chart/charts/sub/templates/job.yaml`. */
  readonly source: string;
}

export interface Templates {
  /** Those that write something, in the order in which Helm runs them. */
  readonly files: readonly NamedFile[];
  /** Each file, and each template that one defines. */
  readonly bodies: ReadonlyMap<string, Body>;
  /** The first that does not parse. */
  readonly broken?: { readonly named: NamedFile; readonly error: TemplateError };
}

const known = cachePer<readonly Member[], string, Templates>();

/** Follows `allTemplates` and `render` of Helm's `engine` package. */
export const templatesOfRelease = (release: Release): Templates =>
  known(release.members, [release.helm, ...release.enabled.map(({ prefix }) => prefix)].join(), () => collect(release));

export const isNotes = ({ name }: ChartFile): boolean => name.endsWith('NOTES.txt');

const isPartial = ({ source }: NamedFile): boolean => source.charAt(source.lastIndexOf('/') + 1) === '_';

function filesOf(member: Member): NamedFile[] {
  const files = member.chart.files.filter((file) => file.isTemplate);
  const named = files.map((file) => ({ member, file, source: member.prefix + file.name }));
  return member.chart.metadata.at('type').text()?.toLowerCase() === 'library' ? named.filter(isPartial) : named;
}

function collect({ enabled, helm }: Release): Templates {
  // The deepest come first, so that a parent's definition replaces its subchart's.
  const all = enabled
    .flatMap(filesOf)
    .map((named) => ({ named, depth: named.source.split('/').length }))
    .sort((a, b) => b.depth - a.depth || compareText(b.named.source, a.named.source))
    .map(({ named }) => named);
  const bodies = new Map<string, Body>();
  for (const named of all) {
    const template = parseFile(named.file, helm);
    if (template instanceof TemplateError) return { files: [], bodies, broken: { named, error: template } };
    for (const [name, body] of [[named.source, template.body] as const, ...template.defines])
      bodies.set(name, preferred(body, bodies.get(name)) ?? body);
  }
  return { files: all.filter((named) => !isPartial(named)), bodies };
}
