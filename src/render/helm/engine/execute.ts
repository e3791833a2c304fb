import { memoize } from '../../../base/collections.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { TemplateError } from '../../gotemplate/errors.ts';
import { Run } from '../../gotemplate/run/run.ts';
import type { Options } from '../../gotemplate/run/state.ts';
import { given, type Output, type Result, withText } from '../../gotemplate/run/traced.ts';
import type { Body } from '../../gotemplate/syntax/tree.ts';
import { dictOf, GoMap } from '../../gotemplate/values.ts';
import type { Member } from '../chart/members.ts';
import { apisOf, kubeVersionOf } from '../release/capabilities.ts';
import type { Release } from '../release/release.ts';
import type { Variant } from '../release/variant.ts';
import { versionsIn } from '../release/versions.ts';
import { withIntegers } from '../values/integers.ts';
import { HELM_FUNCTIONS, withoutNoValue } from './functions.ts';
import { rootsOf } from './objects.ts';
import { isNotes, type NamedFile, type Templates, templatesOfRelease } from './templates.ts';

/** What one template wrote, with its provenance. */
export interface Written extends NamedFile {
  readonly output: Output;
  /** The calls of the clock, chance and `lookup` that it made. */
  readonly marked: readonly Result[];
}

export interface Execution {
  /** In the order in which they ran. */
  readonly written: readonly Written[];
  /** Helm stops at the first template that fails. */
  readonly failed?: NamedFile & { readonly error: TemplateError };
  /** The limit of steps was met, and other templates than the one that failed had taken most of them. */
  readonly isTooLarge?: boolean;
  readonly marked: readonly Result[];
  /** Goes on as if the file that failed were dropped. It is absent if that file has left a trace. */
  readonly resume?: (() => Execution) | undefined;
  /** How much work it took. */
  readonly steps: number;
}

export interface Watch extends Pick<Options, 'onBlock' | 'onKey' | 'maxSteps'> {
  /** Called before each template that runs. */
  onTemplate?(template: NamedFile): void;
}

/** Runs the templates of a release, as `render` of Helm's `engine` package does. */
export function execute(release: Release, variant: Variant, watch: Watch = {}): Execution {
  const { files, bodies, broken } = templatesOfRelease(release);
  if (broken) return { written: [], failed: { ...broken.named, error: broken.error }, marked: [], steps: 0 };
  const { stubs, dropped, only } = variant;
  const run = new Run({
    functions: HELM_FUNCTIONS[release.helm],
    templates: { get: (name) => (stubs?.has(name) ? stubsOf(stubs).get(name) : bodies.get(name)) },
    missingKey: 'zero',
    side: variant.isFlipped ? 1 : 0,
    cluster: variant.upgrade?.installed,
    unknowns: stubs?.size || holdsUnknown(release.values.value) ? 'assumed' : undefined,
    onBlock: watch.onBlock,
    onKey: watch.onKey,
    maxSteps: watch.maxSteps,
  });
  const write = writerFor(run, bodies, rootsFor(release, variant));
  const written: Written[] = [];
  const result = () => ({ written, marked: run.marked, steps: run.budget.spent });
  const runAll = (templates: readonly NamedFile[]): Execution => {
    for (const named of templates) {
      watch.onTemplate?.(named);
      const [changes, marks, steps] = [run.changes, run.marked.length, run.budget.spent];
      try {
        written.push(write(named));
      } catch (error) {
        if (!(error instanceof TemplateError)) throw error;
        const isShared = files.some((other) => other !== named && other.file === named.file);
        const isClean = run.changes === changes && run.marked.length === marks && !isShared;
        const resume = () => runAll(templates.slice(templates.indexOf(named) + 1));
        const isTooLarge = run.budget.isSpent && steps > run.budget.spent / 2;
        return { ...result(), failed: { ...named, error }, isTooLarge, resume: isClean ? resume : undefined };
      }
    }
    return result();
  };
  return runAll(files.filter(({ file, source }) => only?.has(source) !== false && !dropped?.includes(file)));
}

function writerFor(run: Run, bodies: Templates['bodies'], roots: ReadonlyMap<Member, GoMap>) {
  let isStale = false;
  return ({ member, file, source }: NamedFile): Written => {
    const root = roots.get(member) as GoMap;
    // What is included in NOTES.txt is not watched, and what has seen `.Template` holds only for one template.
    if (isStale) run.noteChange();
    isStale = isNotes(file);
    const entries = () => {
      isStale = true;
      run.noteChange();
      return dictOf({ Name: source, BasePath: `${member.prefix}templates` }).entries;
    };
    root.entries.set('Template', new GoMap(entries, root.type));
    const before = run.marked.length;
    const output = run.execute(bodies.get(source) as Body, given(root));
    return {
      member,
      file,
      source,
      output: withText(output, withoutNoValue(output.value)),
      marked: run.marked.slice(before),
    };
  };
}

function rootsFor(release: Release, variant: Variant) {
  const { enabled, effective, request, helm, name, namespace } = release;
  const { upgrade, releaseName } = variant;
  return rootsOf({
    enabled,
    values: withIntegers(effective, request.values),
    helm,
    release: {
      name: releaseName ?? name,
      namespace,
      revision: upgrade?.revision ?? 1,
      isUpgrade: upgrade !== undefined,
    },
    kubeVersion: kubeVersionOf(release).number,
    apiVersions: apisOf(release),
    versionOf: versionsIn(release, variant),
  });
}

const stubsOf = memoize((stubs: ReadonlyMap<string, string>) => {
  const bodyOf = (text: string): Body => [
    { is: 'text', text, place: { source: { text }, start: 0, end: text.length } },
  ];
  return new Map([...stubs].map(([name, text]) => [name, bodyOf(text)]));
});

export const holdsUnknown = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? containerHoldsUnknown(value) : isUnknown(value);

const containerHoldsUnknown = memoize((container: object): boolean =>
  Object.entries(container).flat().some(holdsUnknown),
);
