import { Field } from '../../model/field.ts';
import { KubeObject } from '../../model/object.ts';
import { buildFailure } from '../../model/rendered.ts';
import { causedBy, mappingOf, setIn, withEntries } from '../../model/write.ts';
import type { AsWritten } from './as-written.ts';
import { asWritten, type BuildContext } from './build.ts';
import { encoded, generatorData, generatorInputs } from './generator-data.ts';
import { stringEntries } from './metadata.ts';
import { NO_HISTORY, Resource } from './resource.ts';

type Entry = readonly [string, Field];

/** An entry of `configMapGenerator` or `secretGenerator`. `shared` is `generatorOptions`. */
export function generate(context: BuildContext, kind: 'ConfigMap' | 'Secret', generator: Field, shared?: Field): void {
  const { build, loader } = context;
  const name = generator.at('name');
  if (!name.value) throw buildFailure('a generator needs a name', name);
  const [gap] = generatorInputs(generator).flatMap(([entry, path]) => loader.unseen(entry, path) ?? []);
  if (gap) {
    build.miss(gap, 'adds objects');
    return;
  }
  const options = [...(shared ? [shared] : []), generator.at('options')];
  const hashed = !options.some((option) => option.at('disableNameSuffixHash').value);
  const object = new KubeObject(contentOf(context, kind, generator, options), { generated: true });
  absorb(context, new Resource(object, { ...NO_HISTORY, hashedBy: hashed ? name.origin : undefined }), generator);
}

function contentOf({ loader }: BuildContext, kind: string, generator: Field, options: readonly Field[]): Field {
  const mapping = (key: string, entries: readonly Entry[]): Entry[] =>
    entries.length || (key === 'data' && kind === 'Secret') ? [[key, mappingOf(entries, generator)]] : [];
  const given = (key: string, field: Field | undefined): Entry[] => (field?.value ? [[key, field]] : []);
  const pairs = (key: string) =>
    mapping(
      key,
      options.flatMap((option) => stringEntries(option.at(key))),
    );
  const data = generatorData(loader, generator);
  const binary = kind === 'Secret' ? [] : data.filter(({ value }) => typeof value !== 'string');
  const plain = binary.length ? data.filter(({ value }) => typeof value === 'string') : data;
  const type = generator.at('type').value ? generator.at('type') : causedBy(generator, 'Opaque');
  return mappingOf(
    [
      ['apiVersion', causedBy(generator, 'v1')],
      ['kind', causedBy(generator, kind)],
      ...mapping('metadata', [
        ...given('name', generator.at('name')),
        ...given('namespace', generator.at('namespace')),
        ...pairs('labels'),
        ...pairs('annotations'),
      ]),
      ...given('type', kind === 'Secret' ? type : undefined),
      ...mapping(
        'data',
        plain.map((datum) => [datum.key, kind === 'Secret' ? encoded(datum) : new Field(datum.value, datum.at)]),
      ),
      ...mapping(
        'binaryData',
        binary.map((datum) => [datum.key, encoded(datum)]),
      ),
      ...given(
        'immutable',
        options.map((option) => option.at('immutable')).find((field) => field.value),
      ),
    ],
    generator,
  );
}

/** Adds a generated object, or merges it into the one with its name. Follows kustomize's `appendReplaceOrMerge`. */
function absorb({ build, loader }: BuildContext, made: Resource, generator: Field): void {
  const behavior = generator.at('behavior');
  const overrides = behavior.value === 'merge' || behavior.value === 'replace';
  const [old, another] = build.resources.named(made.name).filter((resource) => resource.answersTo(made));
  const { title } = made.object;
  if (another) throw buildFailure(`more than one object in the build was once ${title}`, generator.at('name'));
  if (old && !overrides) {
    throw buildFailure(`${title} is already in the build; set behavior to merge or replace`, generator.at('name'));
  }
  if (old) {
    const successor = inheritFrom(old, made, behavior.value === 'merge', asWritten(loader, old));
    build.resources.update((resource) => (resource === old ? successor : resource), made.name);
  } else if (!overrides) build.resources.add([made], generator.at('name'));
  else if (!build.incomplete) throw buildFailure(`there is no ${title} in the build to ${behavior.value}`, behavior);
}

/** `made` in the place of `old`, with its name and metadata, and with its data too if they are merged. */
function inheritFrom(old: Resource, made: Resource, merges: boolean, written: AsWritten): Resource {
  const inherited = [
    ['metadata', 'labels'],
    ['metadata', 'annotations'],
    ...(merges ? [['data'], ['binaryData']] : []),
  ];
  let content: Field = made.object;
  for (const path of inherited) {
    const own = made.object.at(...path);
    const before = old.object
      .at(...path)
      .entries()
      .map(([key, field]): Entry => [key, causedBy(field, written.text(field))]);
    const entries = [...before, ...own.entries()];
    content = setIn(content, path, entries.length ? mappingOf(entries, own) : causedBy(own, undefined));
  }
  const identity = ['name', 'namespace'].map((key): Entry => [key, old.object.at('metadata', key)]);
  content = setIn(content, ['metadata'], withEntries(content.at('metadata'), identity));
  const hashedBy = made.history.hashedBy && old.history.hashedBy;
  return old.with(content, { generated: true }).noting({ hashedBy, reencoded: false });
}
