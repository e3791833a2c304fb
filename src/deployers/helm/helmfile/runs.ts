import { childPath, dirname } from '../../../base/path.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { isUnknown, mayEqual } from '../../../model/unknown.ts';
import { mergeLayers } from '../../../render/helm/values/merge.ts';
import { isHelmfile } from '../../../scripts/helmfiles.ts';
import { awaitsJob, type Pipeline } from '../../../scripts/pipeline.ts';
import { pathsFor } from '../../../scripts/shell/directories.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { Arguments, type Grammar } from '../command/arguments.ts';
import { Inputs } from '../inputs.ts';
import type { Environment } from './state-values.ts';

/** A `helmfile apply` or `helmfile sync`. */
export interface Run {
  readonly files: readonly string[];
  readonly args: Arguments;
  readonly pipeline: Pipeline;
  readonly flagsUnknown: boolean;
  readonly jobAwaitedLater: boolean;
  readonly stateValues: Omit<Environment, 'name'>;
}

const TAKE_VALUE =
  `args cascade chart concurrency context diff-args environment file helm-binary kube-context kubeconfig
  kustomize-binary log-level namespace output post-renderer post-renderer-args selector set state-values-file
  state-values-set state-values-set-string suppress sync-args timeout track-mode track-timeout values`.split(/\s+/);

const grammar: Grammar = {
  takeValue: new Set(TAKE_VALUE),
  shorthands: {
    b: 'helm-binary',
    c: 'chart',
    e: 'environment',
    f: 'file',
    i: 'interactive',
    l: 'selector',
    n: 'namespace',
    q: 'quiet',
  },
};

export function runsIn(repository: Repository, pipeline: Pipeline): Run[] {
  const lastWait = pipeline.commands.findLastIndex(awaitsJob);
  return pipeline.commands.flatMap(({ program, args: words, directories }, index) => {
    if (program !== 'helmfile') return [];
    const args = new Arguments(words, grammar);
    const verb = args.positionals.find(({ text }) => !isUnknown(text))?.text;
    if (verb !== 'apply' && verb !== 'sync') return [];
    const passesOn = ['args', 'sync-args'].some((name) => args.last(name));
    return {
      files: helmfilesAt(repository, args.value('file') ?? '.', directories),
      args,
      pipeline,
      flagsUnknown: passesOn || args.positionals.length > 1 || args.unresolved.length > 0,
      jobAwaitedLater: index < lastWait,
      stateValues: stateValuesOf(repository, args, directories),
    };
  });
}

function helmfilesAt(repository: Repository, written: string, directories: readonly string[]): string[] {
  const found = pathsFor(written, directories).map((path) => {
    if (repository.kind(path) === 'file') return [path];
    const places = [path, childPath(path, 'helmfile.d')];
    return repository.files.filter((file) => places.includes(dirname(file)) && isHelmfile(file));
  });
  return found.find((files) => files.length) ?? [];
}

function stateValuesOf(repository: Repository, args: Arguments, directories: readonly string[]): Run['stateValues'] {
  const [files, flags] = [new Inputs(repository, directories), new Inputs(repository, directories)];
  for (const { name, value } of args.flags) {
    if (value && name === 'state-values-file') files.addFile(value, (file) => repository.documents(file, 'plain'));
    else if (value && name.startsWith('state-values-set'))
      flags.addAssignment(name.endsWith('string') ? 'set-string' : 'set', value);
  }
  const namespace = args.value('namespace') ?? (args.unresolved.length ? undefined : '');
  const at = args.flags[0]?.word.origin;
  const merged = attempt(() =>
    [files, flags].map(({ layers }) => (at && layers.length ? mergeLayers(layers, at) : undefined)),
  );
  if (merged instanceof Failure) return { namespace, partial: true };
  const [overrides, assigned] = merged;
  const partial = [files, flags].some(({ valuesUnseen, failures }) => valuesUnseen || failures.length > 0);
  return { namespace, overrides, assigned, partial };
}

export const selectorsOf = ({ args }: Run): string[] => args.all('selector').map(({ value }) => value?.string() ?? '');

/** Whether selectors may take a release. Any one of several will do, and all parts of it must hold. */
export function selects(selectors: readonly string[], labels: Readonly<Record<string, string>>): boolean {
  const holds = (part: string) => {
    const [, key = '', negated, wanted] = /^([^!=]+)(!?)=(.*)$/.exec(part) ?? [];
    const actual = Object.hasOwn(labels, key) ? labels[key] : undefined;
    return isUnknown(part) || (negated ? actual !== wanted : mayEqual(actual, wanted));
  };
  return !selectors.length || selectors.some((selector) => selector.split(',').every(holds));
}
