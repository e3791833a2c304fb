import { dump } from 'js-yaml';
import { Scratch } from '../../../src/host/scratch.ts';
import { memoryTree } from '../../../src/host/tree.ts';
import type { Field } from '../../../src/model/field.ts';
import { type Origin, startOf } from '../../../src/model/origin.ts';
import { buildKustomization, type KustomizeRequest } from '../../../src/render/kustomize/index.ts';
import { Checkout, type Comparison, contextOf } from './compare.ts';

/** By path: text or bytes, a document, or `{ documents }` for several. */
export type Files = Record<string, unknown>;

function bytesOf(content: unknown): Buffer {
  if (typeof content === 'string' || Buffer.isBuffer(content)) return Buffer.from(content);
  const several = (content as { documents?: unknown }).documents;
  const documents = Array.isArray(several) ? several : [content];
  return Buffer.from(documents.map((document) => dump(document, { noRefs: true, lineWidth: -1 })).join('---\n'));
}

const entriesOf = (files: Files) => Object.entries(files).map(([path, content]) => [path, bytesOf(content)] as const);

export const contextFor = (files: Files, scratch?: Scratch) =>
  contextOf(memoryTree(new Map(entriesOf(files))), scratch);

export const requestFor = (directory: string): KustomizeRequest => ({
  directory,
  at: startOf('asked'),
  inflatesCharts: false,
});

/** Builds the directory `app`. */
export async function build(files: Files, request: Partial<KustomizeRequest> = {}) {
  const scratch = new Scratch();
  return buildKustomization(contextFor(files, scratch), { ...requestFor('app'), ...request }).finally(() =>
    scratch.remove(),
  );
}

/** Builds the directory `app` both ways. The files must not make kustomize download anything. */
export async function compare(files: Files): Promise<Comparison> {
  const scratch = new Scratch();
  return new Checkout(scratch.write(entriesOf(files))).compareTrusted('app').finally(() => scratch.remove());
}

/** `file#path.to.field`, with ` > path` for a place inside a string. */
export function placeOf(place: Field | Origin | undefined): string {
  const origin = place && 'origin' in place ? place.origin : place;
  switch (origin?.kind) {
    case 'yaml':
      return `${origin.file}#${origin.path.join('.')}`;
    case 'embedded':
      return `${placeOf(origin.host)} > ${origin.path.join('.')}`;
    case 'key':
      return placeOf(origin.host);
    case 'text':
      return `${origin.file}@${origin.start}-${origin.end}`;
    default:
      return origin?.kind ?? 'nowhere';
  }
}

export const object = (apiVersion: string, kind: string, name: string, rest: object = {}, metadata: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

export const deployment = (name: string, pod: object = {}, metadata: object = {}) =>
  object('apps/v1', 'Deployment', name, { spec: { template: { spec: pod } } }, metadata);

export const configMap = (name: string, data: object = { a: 'b' }, metadata: object = {}) =>
  object('v1', 'ConfigMap', name, { data }, metadata);

/** The directory `app`, with these objects and these further fields in its kustomization. */
export const app = (documents: unknown[], kustomization: object = {}, more: Files = {}): Files => ({
  'app/kustomization.yaml': { resources: ['all.yaml'], ...kustomization },
  'app/all.yaml': typeof documents[0] === 'string' ? documents.join('\n---\n') : { documents },
  ...more,
});

export const inline = (patch: unknown, target?: object) => ({
  patch: dump(patch, { noRefs: true }),
  ...(target && { target }),
});
