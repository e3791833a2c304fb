/** Renders with the `helm` on `PATH`: what the engine declines, and everything under `--renderer helm`. */
import { findHelm, type Helm } from '../../../host/helm.ts';
import { isMishap, RENDER_TIMEOUT_MS } from '../../../host/programs.ts';
import { parseValues, YamlError } from '../../../yaml/parse.ts';
import { repeatsIn } from '../../../yaml/repeats.ts';
import type { RenderContext } from '../../context.ts';
import type { ChartError } from '../errors/error.ts';
import { apisOf, kubeVersionOf } from '../release/capabilities.ts';
import type { Document, Output } from '../release/output.ts';
import type { Release } from '../release/release.ts';
import type { Renderer } from '../release/rendering.ts';
import type { Variant } from '../release/variant.ts';
import { integerAssignments } from '../values/integers.ts';
import { usesOf } from './calls.ts';
import { copyOf, toYaml } from './copy.ts';
import { explainMessage } from './messages.ts';

const LIMITS = {
  time: `rendering took longer than the limit of ${RENDER_TIMEOUT_MS / 1000} s`,
  output: 'rendering wrote more than the limit of 64 MiB',
};

/** Helm drops an object whose hook it does not know. It is shown one without the annotation, which has this name. */
const [HOOK_KEY, HIDDEN_HOOK_KEY] = [/helm\.sh\/hook(?![-\w])/g, 'helm.sh/h00k'];

/** If there is no such program, it says why. */
export async function findProgram({ memory, cache, scratch }: RenderContext): Promise<Renderer | string> {
  const helm = await memory.get('helm', () => findHelm(cache, scratch));
  return typeof helm === 'string'
    ? helm
    : { isEngine: false, render: (release, variant) => run(helm, release, variant, false) };
}

async function run(helm: Helm, release: Release, variant: Variant, hidesHooks: boolean): Promise<Output | ChartError> {
  const { context, request } = release;
  const hidden = (text: string | Buffer) => (hidesHooks ? text.toString().replace(HOOK_KEY, HIDDEN_HOOK_KEY) : text);
  const files = [...copyOf(release, variant)].map(
    ([path, content]) => [path, content.includes('helm.sh/hook') ? hidden(content) : content] as const,
  );
  const input = hidden(toYaml(variant.values ?? release.values)).toString();
  const mishap = (cause: string, kind: ChartError['kind'] = 'mishap'): ChartError => {
    // It may not happen again.
    context.repository.doNotReuse();
    return { kind, cause, at: request.at };
  };
  const outcome = await context.run(async (signal) => {
    const directory = context.scratch.tryWrite(files);
    if (!directory) return undefined;
    const result = await helm
      .run(argumentsOf(release, variant), directory, input, signal)
      .finally(() => context.scratch.discard(directory));
    return { ...result, stderr: result.stderr.replaceAll(directory, '.') };
  });
  if (!outcome) return mishap('the chart could not be copied to a temporary directory');
  const { ok, stdout, stderr, exceeded } = outcome;
  if (ok && !hidesHooks && stderr.includes('skipping unknown hook')) return run(helm, release, variant, true);
  if (ok) return { ...usesOf(release), documents: documentsIn(stdout.replaceAll(HIDDEN_HOOK_KEY, 'helm.sh/hook')) };
  const message = /^Error: (.*?)(?:Use --debug flag.*)?$(?!\n)/ms.exec(stderr.trim())?.[1];
  if (exceeded) return mishap(LIMITS[exceeded], 'other');
  if (!message || isMishap(message))
    return mishap(`helm ended early: ${stderr.trim().split('\n')[0] || 'it gave no reason'}`);
  return { ...explainMessage(release, message.trim()), followsLookup: usesOf(release).lookup !== undefined };
}

function argumentsOf(release: Release, variant: Variant): string[] {
  const integers = integerAssignments(release.request.values, variant.values ?? release.values);
  return [
    'template',
    `--namespace=${release.namespace}`,
    `--kube-version=${kubeVersionOf(release).number}`,
    `--api-versions=${[...apisOf(release)].join(',')}`,
    '--values=-',
    ...integers.map((assignment) => `--set=${assignment}`),
    ...(variant.upgrade ? ['--is-upgrade'] : []),
    '--',
    variant.releaseName ?? release.name,
    '.',
  ].map((argument) => argument.replaceAll('\0', ''));
}

function documentsIn(stdout: string): Document[] {
  return stdout
    .split(/^---\n# Source: /m)
    .slice(1)
    .map((part) => {
      const text = part.slice(part.indexOf('\n') + 1);
      const place = { source: part.slice(0, part.indexOf('\n')), span: { start: 0, end: text.length } };
      try {
        const value = parseValues(text, 'kubectl').find((each) => each !== null) ?? null;
        return { ...place, value, repeats: repeatsIn(text, [value]).map(({ path, loses }) => ({ path, loses })) };
      } catch (error) {
        if (error instanceof YamlError) return { ...place, value: null, repeats: [], fault: error.message };
        throw error;
      }
    });
}
