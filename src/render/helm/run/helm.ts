import { digest } from '../../../host/cache.ts';
import { RENDER_TIMEOUT_MS } from '../../../host/programs.ts';
import type { RenderContext } from '../../context.ts';
import { integerAssignments } from '../values/merge.ts';
import { apisOf, kubeVersionOf } from './capabilities.ts';
import { type Copy, copyOf, HIDDEN_HOOK_KEY, hideHooks, toYaml } from './copy.ts';
import { type Document, type Output, splitOutput } from './output.ts';
import { OutputStore } from './output-store.ts';
import type { Release, Setup } from './release.ts';
import type { Variant } from './variant.ts';

/** Change it when the shape of `Output`, or the way it is read, changes. */
const CACHE_FORMAT = 'helm template 3';

/** Runs `helm template` on a copy of the chart, unless this run or an earlier one has the answer. */
export async function runHelm(setup: Setup, variant: Variant): Promise<Output> {
  const { release, helm } = setup;
  const { context } = release;
  const copy = copyOf(release, variant);
  const { args, input } = commandLine(release, variant);
  const id = digest([CACHE_FORMAT, helm.version, copy.id, input, ...args]);
  // Pipelines pass secrets with `--set`, so output that depends on it is not written to the cache.
  const isKept = release.request.values.every(({ kind }) => kind === 'values');
  const { memory, cache } = context;
  const key = `helm output ${id}`;
  const result = await memory.get(key, async () => {
    // A store only grows, so each build starts a new one.
    const store = memory.get(`helm store ${memory.builds}`, () => new OutputStore(cache));
    const known = isKept ? store.load(id) : undefined;
    if (known) return known;
    const directory = directoryOf(context, copy);
    if (!directory)
      return {
        id,
        documents: [],
        printed: [],
        error: 'the chart could not be copied to a temporary directory',
        isMishap: true,
      };
    const { ok, stdout, stderr, exceeded } = await context.run((signal) => helm.run(args, directory, input, signal));
    const printed = splitOutput(restore(stdout, release, variant));
    const output: Output = {
      id,
      printed: variant.marked ? printed.map((each) => store.keep(each)) : [],
      ...(variant.marked ? { documents: [] } : withinLimits(printed.map((each) => store.parse(each)))),
      ...(stderr.includes('skipping unknown hook') && { droppedHooks: true }),
      ...(!ok && !/^Error: /m.test(stderr) && { isMishap: true }),
      ...(!ok && { error: exceeded ? LIMITS[exceeded] : messageIn(stderr).replaceAll(directory, '.') }),
    };
    if (isKept && !output.isMishap) store.save(output);
    return output;
  });
  if (result.isMishap) {
    memory.expire(key);
    context.repository.doNotReuse();
  }
  return result;
}

const LIMITS = {
  time: `rendering took longer than the limit of ${RENDER_TIMEOUT_MS / 1000} s`,
  output: 'rendering wrote more than the limit of 64 MiB',
};

function commandLine(release: Release, variant: Variant): { args: string[]; input: string } {
  const given = variant.values ?? release.values;

  const args = [
    'template',
    `--namespace=${release.namespace.replaceAll('\0', '')}`,
    `--kube-version=${kubeVersionOf(release).number}`,
    `--api-versions=${[...apisOf(release)].join(',')}`,
    '--values=-',
    ...integerAssignments(release.request.values, given).map(
      (assignment) => `--set=${assignment.replaceAll('\0', '')}`,
    ),
    ...(variant.upgrade ? ['--is-upgrade'] : []),
    ...(variant.debug ? ['--debug'] : []),
    '--',
    variant.releaseName ?? release.name,
    '.',
  ];
  return { args, input: hideHooks(toYaml(release.pinned(given)), variant) };
}

function directoryOf({ memory, scratch }: RenderContext, copy: Copy): string | undefined {
  try {
    return memory.get(
      `helm copy ${copy.id}`,
      () => scratch.write(copy.files()),
      (directory) => scratch.discard(directory),
    );
  } catch {
    return undefined;
  }
}

/** Undoes the edits that can reach the output: the hook key, and pinned values that no `tpl` ran. */
function restore(stdout: string, { pinnedValues }: Release, { unhooked }: Variant): string {
  const text = unhooked ? stdout.replaceAll(HIDDEN_HOOK_KEY, 'helm.sh/hook') : stdout;
  return pinnedValues.reduce((result, value) => result.replaceAll(value.text, () => value.written), text);
}

function withinLimits(documents: readonly Document[]): Pick<Output, 'documents' | 'error'> {
  const tooLarge = documents.find(({ fault }) => fault?.includes('the limit of'));
  return tooLarge
    ? { documents: [], error: `what ${tooLarge.source} writes cannot be read: ${tooLarge.fault}` }
    : { documents };
}

function messageIn(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  if (start < 0) return `helm ended early: ${stderr.trim().split('\n')[0] || 'it gave no reason'}`;
  return stderr
    .slice(start + 'Error: '.length)
    .replace('Use --debug flag to render out invalid YAML', '')
    .trim();
}
