import { cachePer } from '../../base/collections.ts';
import { isJson } from '../../base/text.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { originId } from '../../model/origin.ts';
import { attempt, buildFailure, Failure, unlessFailing } from '../../model/rendered.ts';
import { causedBy } from '../../model/write.ts';
import type { Repository } from '../../snapshot/repository.ts';
import type { Dialect } from '../../yaml/dialects.ts';
import { parseEmbedded } from '../../yaml/parse.ts';
import { type BuildContext, inputFile } from './build.ts';
import { Declined } from './declined.ts';
import { type Resource, resourcesIn } from './resource.ts';
import { decrypted } from './sops.ts';

type Patch =
  | { readonly kind: 'merge'; readonly patches: readonly Resource[] }
  | { readonly kind: 'json'; readonly operations: readonly Field[] };

/** After comments and document markers, a JSON patch starts as a list does. */
const STARTS_AS_LIST = /^(?:\[|-(?:\s|$))/;

/** The patch of an entry that has it in `path` or under `inlineKey`. None if its file cannot be seen. */
export function patchOf(context: BuildContext, entry: Field, inlineKey = 'patch'): Patch | undefined {
  const [path, inline] = [entry.at('path'), entry.at(inlineKey)];
  const hasText = Boolean(inline.string()?.trim());
  if (Boolean(path.value) === hasText || !isMapping(entry.value)) {
    throw buildFailure(`a patch needs either path or ${inlineKey}${hasText ? ', not both' : ''}`, entry);
  }
  if (!hasText) return patchInFile(context, path);
  // Many overlays include one component, and files with the same bytes share their values.
  return inlinePatches(entry.value, originId(inline.origin), () => inlinePatch(context, inline));
}

const inlinePatches = cachePer<object, string, Patch>();

/** A parent's patch gives many Kustomizations the same text, which is parsed once. */
export function inlinePatch({ loader }: BuildContext, field: Field): Patch {
  const text = field.string()?.trimEnd() ?? '';
  const parse = (dialect: Dialect) =>
    valuesIn(loader.view.repository, causedBy(field, text), dialect).map((value, document) =>
      causedBy({ kind: 'embedded', host: field.origin, document, path: [] }, value),
    );
  return parsePatch(text.trimStart(), field, parse);
}

/** A fault is not kept, since it points at one place where the text is written. */
function valuesIn(repository: Repository, host: Field, dialect: Dialect): readonly unknown[] {
  const parse = () => parseEmbedded(host, dialect).map(({ value }) => value);
  return repository.query(`${dialect} patch text ${host.value}`, () => unlessFailing(parse)) ?? parse();
}

export function patchInFile(context: BuildContext, path: Field): Patch | undefined {
  const file = inputFile(context, path);
  if (file === undefined) return undefined;
  const { repository, decrypts } = context.loader.view;
  const patchIn = (read: Repository) =>
    parsePatch(read.text(file), path, (dialect) => {
      const documents = read.documents(file, dialect);
      return decrypts ? documents.map(decrypted) : documents;
    });
  // A fault may point at `path`, which differs from one kustomization to the next, so it is not kept.
  const known = repository.query(`patch ${decrypts} ${file}`, (read) => unlessFailing(() => patchIn(read)));
  return known ?? patchIn(repository);
}

function parsePatch(text: string, at: Field, parse: (dialect: Dialect) => readonly Field[]): Patch {
  const start = /^[ \t]*(?!---)([^\s#].?)/m.exec(text)?.[1] ?? '';
  if (!STARTS_AS_LIST.test(start)) return { kind: 'merge', patches: resourcesIn(mergeDocuments(parse)) };
  if (text.startsWith('[') && !isJson(text)) {
    throw buildFailure('a patch that starts with [ must be strict JSON, with quoted keys and no trailing comma', at);
  }
  return { kind: 'json', operations: parse('kubectl')[0]?.items() ?? [] };
}

/** Whether kustomize refuses a repeated key in a patch depends on what the patch is merged into. */
function mergeDocuments(parse: (dialect: Dialect) => readonly Field[]): readonly Field[] {
  const documents = attempt(() => parse('kustomize'));
  if (!(documents instanceof Failure)) return documents;
  throw attempt(() => parse('kubectl')) instanceof Failure
    ? documents
    : new Declined('a repeated key in a patch', documents.at);
}
