import { groupBy } from '../../base/collections.ts';
import { dirname, isYamlFile } from '../../base/path.ts';
import { controllerOf, DECLARATION_MARK, type ToolName } from '../../deployers/index.ts';
import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { doubtsWhere } from '../../model/doubt.ts';
import { type KubeObject, objectsIn } from '../../model/object.ts';
import { startOf } from '../../model/origin.ts';
import { attempt, concatRendered, Failure, type Rendered, rendered } from '../../model/rendered.ts';
import { kustomizationFileIn } from '../../render/kustomize/index.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { filesBehind } from '../behind.ts';
import type { WorldBuilder } from '../builder.ts';
import { buildOverlay, overlaysOf } from '../overlays.ts';
import { isNotForUse } from '../retired.ts';
import type { OpenInputs } from './charts.ts';
import { excusingLocalFiles } from './local-files.ts';
import type { OpenRender } from './unit.ts';
import { overlaysDeployedElsewhere } from './unreached.ts';

export const STANDARD_INPUT = '-';

const HELM_SOURCE_COMMENT = /^# Source: \S+\/(templates|crds)\//m;

/**
 * The kustomizations and loose manifests that no unit reaches. Where there are units, only those that a PATH names, and
 * the kustomizations that something out of view may deploy.
 */
export async function renderOpenManifests(builder: WorldBuilder, inputs: OpenInputs): Promise<OpenRender[]> {
  const { context } = builder;
  const { repository } = context;
  const named = new Set(inputs.named);
  const searched = builder.hasUnits ? [] : repository.manifests;
  const broken = brokenRoots(builder);
  const files = [...new Set([...searched, ...inputs.named])]
    .filter((file) => !builder.isReached(file) && !repository.isChartContent(file) && !file.endsWith('.tgz'))
    .filter((file) => broken.includes(file) || named.has(file) || !builder.skipWithGap(file));
  const overlays = files.length ? overlaysOf(repository) : undefined;
  const partOf = (file: string) => (isKustomizationFile(file) ? dirname(file) : file);
  const tops = new Set(files.filter(context.overlaps).flatMap((file) => overlays?.outermost(partOf(file)) ?? []));
  const loose = files
    .filter((file) => !overlays?.isIncluded(file) && !overlays?.has(partOf(file)))
    .filter((file) => named.has(file) || !overlays?.isCommentedOut(file));

  const elsewhere = builder.hasUnits ? overlaysDeployedElsewhere(builder) : [];
  const isWanted = (directory: string) => [...overlaysOf(repository).closureOf(directory)].some(context.overlaps);
  const built = [...new Set([...tops, ...elsewhere.filter(isWanted)])].sort().map(async (directory) => {
    const at = startOf(kustomizationFileIn(repository, directory) ?? directory);
    return {
      name: directory,
      label: `kustomization ${directory}`,
      at,
      doubts: doubtsWhere({ 'maybe-leftover': !tops.has(directory) }),
      content: excusingLocalFiles(repository, await buildOverlay(context, directory)),
    };
  });
  const read = [...groupBy([...loose, ...broken.filter((file) => !files.includes(file))], dirname)].flatMap(
    ([directory, members]) => {
      if (!members.some(context.overlaps)) return [];
      const parts = members.map((file) => readManifest(repository, file, named.has(file)));
      // Files that fail are kept apart, so that the others in the directory are still judged.
      const failed = parts.filter((part) => part.failures.length);
      const contents = [concatRendered(parts.filter((part) => part.objects.length)), ...failed];
      return contents.flatMap((content) => {
        const [first, ...others] = content.inputs;
        const name = others.length ? directory : first;
        return first && name ? [{ name, label: `manifests ${name}`, at: startOf(first), content }] : [];
      });
    },
  );

  return [...(await Promise.all(built)), ...read].map((render) => {
    // The declarations among these objects have already been built as roots, so they are left out.
    const content = { ...render.content, objects: render.content.objects.filter((object) => !controllerOf(object)) };
    return { ...render, content, deployer: deployerOf(content.objects, inputs, repository) };
  });
}

export function renderStandardInput(repository: Repository, inputs: OpenInputs): OpenRender {
  const content = readManifest(repository, STANDARD_INPUT, true);
  const deployer = deployerOf(content.objects, inputs, repository);
  return { name: STANDARD_INPUT, label: 'standard input', at: startOf(STANDARD_INPUT), content, deployer };
}

/** What a root that does not parse points at is not judged on its own. */
export function noteBrokenRoots(builder: WorldBuilder): void {
  const { context } = builder;
  for (const root of brokenRoots(builder).filter((file) => context.overlaps(file) && !isNotForUse(context, file)))
    builder.putBehind(filesBehind(context.repository, [root]), root, startOf(root));
}

/** Finds the files that seem to hold a root but do not parse. Otherwise they would be skipped without a word. */
function brokenRoots(builder: WorldBuilder): string[] {
  const { repository } = builder.context;
  return repository
    .mentioning(DECLARATION_MARK)
    .filter((file) => !builder.isReached(file) && !repository.documentsOf(file))
    .filter((file) => readManifest(repository, file, false).failures.length > 0);
}

function readManifest(repository: Repository, file: string, isNamed: boolean): Rendered {
  const text = repository.textOf(file) ?? '';
  const mustParse = isNamed && (isYamlFile(file) || file.endsWith('.json') || file === STANDARD_INPUT);
  if (!mustParse && !text.includes('apiVersion')) return rendered();
  const documents = attempt(() => repository.documents(file, 'kubectl'));
  if (documents instanceof Failure) {
    const isBroken = mustParse || (isYamlFile(file) && looksLikeManifest(text));
    return rendered(isBroken ? { inputs: [file], failures: [documents] } : {});
  }
  const prerendered = file === STANDARD_INPUT || HELM_SOURCE_COMMENT.test(text);
  return rendered({ inputs: [file], objects: objectsIn(documents, { prerendered }) });
}

/** A quoted or plain value that fills the rest of its line. No placeholder inside one can keep a file from parsing. */
const WHOLE_VALUE = /^([ -]*[\w./-]+: +)(?:'[^'\n]*'|"[^"\\\n]*"|[\w./](?:(?!: | #)[^\n])*(?<!:\r?))\r?$/gm;

/** The same between braces or brackets. */
const FLOW_VALUE = /([:,[] *)(?:'[^'\n]*'|"[^"\\\n]*")(?= *[,}\]])/g;

/** It has a manifest's keys, and nothing that a template engine would fill in first. */
const looksLikeManifest = (text: string): boolean =>
  /^apiVersion:/m.test(text) &&
  /^kind:/m.test(text) &&
  !/\{\{|\{%|<%|%\{|\$[{(A-Z]|#@|<<\s*\w|@\w+@|^\.\.\./m.test(
    text.replace(WHOLE_VALUE, '$1').replace(FLOW_VALUE, '$1'),
  );

function deployerOf(
  objects: readonly KubeObject[],
  inputs: OpenInputs,
  repository: Repository,
): OpenRender['deployer'] {
  if (inputs.deployer) return { name: inputs.deployer, given: true };
  const keys = objects.flatMap((object) =>
    object
      .at('metadata', 'annotations')
      .entries()
      .map(([key]) => key),
  );
  const isFromHelm = ({ origin }: KubeObject) =>
    'file' in origin && HELM_SOURCE_COMMENT.test(repository.textOf(origin.file) ?? '');
  const shown: [ToolName, () => boolean][] = [
    ['argo', () => keys.some((key) => key.startsWith('argocd.argoproj.io/'))],
    ['flux', () => keys.some((key) => key.startsWith('kustomize.toolkit.fluxcd.io/'))],
    ['helm', () => keys.includes('helm.sh/hook') || objects.some(isFromHelm)],
  ];
  const name = shown.find(([, isShown]) => isShown())?.[0];
  return name && { name, given: false };
}
