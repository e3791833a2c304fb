import { childPath, dirname } from '../../../base/path.ts';
import type { Field } from '../../../model/field.ts';
import { attempt, Failure } from '../../../model/rendered.ts';
import { isUnknown, mayEqual } from '../../../model/unknown.ts';
import { mergeLayers } from '../../../render/helm/values/merge.ts';
import { isHelmfile } from '../../../scripts/helmfiles.ts';
import { awaitsJob, type Pipeline } from '../../../scripts/pipeline.ts';
import { pathsFor } from '../../../scripts/shell/directories.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import { Arguments, type Grammar } from '../command/arguments.ts';
import { Inputs } from '../inputs.ts';
import type { Environment } from './state.ts';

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
      stateValues: stateValuesOf(args, new Inputs(repository, directories)),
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

function stateValuesOf(args: Arguments, inputs: Inputs): Run['stateValues'] {
  for (const { name, value } of args.flags) {
    if (value && name === 'state-values-file') inputs.addFile(value);
    else if (value && name.startsWith('state-values-set'))
      inputs.addAssignment(name.endsWith('string') ? 'set-string' : 'set', value);
  }
  const [first] = args.flags;
  const merged = first && attempt(() => mergeLayers(inputs.layers, first.word.origin));
  if (merged instanceof Failure) return { overrides: [], partial: true };
  return { overrides: merged ? [merged] : [], partial: inputs.valuesUnseen || inputs.failures.length > 0 };
}

/** Whether `--selector` may take a release. Any one of several will do, and all parts of it must hold. */
export function selects({ args }: Run, release: Field): boolean {
  const holds = (part: string) => {
    const [, key = '', negated, wanted] = /^([^!=]+)(!?)=(.*)$/.exec(part) ?? [];
    const label = (release.at('labels', key).ifPresent() ?? release.at(key)).text();
    const actual = key === 'chart' ? label?.split('/').at(-1) : label;
    return isUnknown(part) || (negated ? actual !== wanted : mayEqual(actual, wanted));
  };
  const selectors = args.all('selector').map(({ value }) => value?.string() ?? '');
  return !selectors.length || selectors.some((selector) => selector.split(',').every(holds));
}
