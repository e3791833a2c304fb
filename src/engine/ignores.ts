import picomatch from 'picomatch';
import { getOrMake } from '../base/collections.ts';
import { nearest } from '../base/spelling.ts';
import type { KubeObject } from '../model/object.ts';
import { fileOf, type Origin, originId } from '../model/origin.ts';
import { isInFullView } from '../model/rendered.ts';
import type { Unit, UnusedIgnore, World } from '../model/world.ts';
import type { Repository } from '../snapshot/repository.ts';
import type { Config } from './config.ts';
import { pathMatcher } from './globs.ts';
import { ignoreComments } from './ignore-comments.ts';
import { ruleMatcher } from './rule-names.ts';

/** Each comment and annotation that ignores something holds this. */
const MARK = 'synclint';
const ANNOTATION = 'synclint/ignore';

/** One rule that a comment, an annotation or the configuration hides somewhere. */
interface Ignore {
  readonly rule: string;
  /** Which ids `rule` stands for, if it may be a glob. */
  readonly matches?: (id: string) => boolean;
  readonly at: Origin;
  covers(finding: Ignorable): boolean;
}

/** Where a finding is. */
interface Ignorable {
  readonly file: string;
  readonly start: number;
  readonly object: KubeObject | undefined;
}

/** Decides which findings are ignored, and remembers which ignores did anything. */
export class Ignores {
  readonly #repository: Repository;
  readonly #configured: readonly Ignore[];
  readonly #comments = new Map<string, readonly Ignore[]>();
  readonly #used = new Set<string>();

  constructor(repository: Repository, config: Config) {
    this.#repository = repository;
    this.#configured = config.ignore.map(({ rule, path, object, at }) => {
      const inPath = path === undefined ? () => true : pathMatcher([path]);
      const isNamed = object === undefined ? undefined : picomatch(object, { dot: true });
      const isObject = (found?: KubeObject) =>
        !isNamed || (found !== undefined && isNamed(`${found.kind}/${found.name}`));
      return {
        rule,
        matches: ruleMatcher(rule),
        at,
        covers: (finding) => inPath(finding.file) && isObject(finding.object),
      };
    });
  }

  hides(rule: string, finding: Ignorable): boolean {
    const candidates = [...this.#configured, ...this.#commentsIn(finding.file), ...annotated(finding.object)];
    const matching = candidates.filter((ignore) => isAbout(ignore, rule) && ignore.covers(finding));
    for (const ignore of matching) this.#used.add(idOf(ignore));
    return matching.length > 0;
  }

  /**
   * The ignores that hid nothing, though their rule ran on all that they cover. Those of the configuration can cover
   * any file, so they count only if `isWhole`, which says that no PATH narrowed the run.
   */
  unused(world: World, rules: { known: readonly string[]; ran: readonly string[] }, isWhole: boolean): UnusedIgnore[] {
    const isPartlySeen = (unit: Unit) => !isInFullView(unit);
    const filesOf = (unit: Unit) => [...unit.inputs, fileOf(unit.declaredAt)];
    const units = world.units();
    const mentions = (file: string) => this.#repository.mentions(file, MARK);
    const affected = units.filter(
      (unit) => this.#repository.mentioningAmong(unit.inputs, MARK).length || mentions(fileOf(unit.declaredAt)),
    );
    const mentioning = [...new Set(affected.flatMap(filesOf))].filter(mentions);
    const unseen = new Set(affected.filter(isPartlySeen).flatMap(filesOf));
    const ignores = [
      ...mentioning.flatMap((file) => this.#commentsIn(this.#repository.tree.realPath(file))),
      ...affected.flatMap((unit) => [unit.declaration, ...unit.objects]).flatMap(annotated),
      ...(isWhole && this.#configured.length && !units.some(isPartlySeen) ? this.#configured : []),
    ];
    return ignores.flatMap((ignore): UnusedIgnore[] => {
      const { rule, at } = ignore;
      const ids = rules.known.filter((id) => isAbout(ignore, id));
      if (!ids.length) return [{ rule, at, known: false, nearest: nearest(rule, rules.known, 4) }];
      const isUnused =
        ids.every((id) => rules.ran.includes(id)) && !unseen.has(fileOf(at)) && !this.#used.has(idOf({ rule, at }));
      return isUnused ? [{ rule, at, known: true }] : [];
    });
  }

  #commentsIn(file: string): readonly Ignore[] {
    return getOrMake(this.#comments, file, () => ignoreComments(this.#repository.textOf(file) ?? '', file));
  }
}

const isAbout = ({ rule, matches }: Ignore, id: string): boolean => (matches ? matches(id) : rule === id);

/** The rules that an object's annotation ignores. */
function annotated(object: KubeObject | undefined): Ignore[] {
  const annotation = object?.annotation(ANNOTATION);
  const rules =
    annotation
      ?.string()
      ?.split(':', 1)[0]
      ?.split(/[\s,]+/) ?? [];
  return annotation
    ? rules.filter(Boolean).map((rule) => ({ rule, at: annotation.within(rule), covers: () => true }))
    : [];
}

/** All renders of one template share its annotations, so one use among them is enough. */
function idOf({ rule, at }: Pick<Ignore, 'rule' | 'at'>): string {
  const isRendered = at.kind === 'within' && at.host.kind === 'template';
  return `${rule}\0${isRendered ? fileOf(at) : originId(at)}`;
}
