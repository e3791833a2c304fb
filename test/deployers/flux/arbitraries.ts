/**
 * Random Flux Kustomizations. `flux build` is not the controller, and where the two differ the controller is right, so
 * these are left out:
 *
 * - An object without `apiVersion`. The command drops it, and the controller fails.
 * - A label that is not a string, also after substitution. The command turns it into one, and the controller does not.
 * - `substituteFrom`, `decryption` and HelmReleases, which the command does not do without a cluster.
 * - Ignore files and symbolic links, which are source-controller's business.
 */
import fc from 'fast-check';
import { Document, Scalar, visit } from 'yaml';
import { yaml } from './manifests.ts';

const oneOf = fc.constantFrom;
const few = (item, maxLength = 2) => fc.array(item, { minLength: 1, maxLength, size: 'max' });
const some = (model, ...requiredKeys) => fc.record(model, { requiredKeys, noNullPrototype: true });
const rarely = (rare, usual, weight = 12) => fc.oneof({ arbitrary: rare, weight: 1 }, { arbitrary: usual, weight });
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

export const VARIABLES = {
  word: 'Web',
  image: 'ghcr.io/acme/web.tar.gz',
  two: '2',
  octal: '0644',
  float: '1.10',
  no: 'no',
  nothing: 'null',
  date: '2024-01-02',
  empty: '',
  spaced: ' a b ',
  lines: 'one\ntwo\n',
  quote: '"',
  apostrophe: "it's",
  backslash: 'v\\d+',
  escape: 'a\\tb',
  comment: 'a #b',
  pair: 'a: b',
  star: '*.example.com',
  dash: '- a',
  list: '[a, 1]',
  json: '{"a":1}',
  foreign: 'Größe',
  dollar: '${word}',
};

const defined = oneOf(...Object.keys(VARIABLES));
/** Flux may cut a value inside a character, and broken UTF-8 is beyond JavaScript's strings. */
const ascii = defined.filter((name) => name !== 'foreign');
const plain = joined('${', defined, '}');
const argument = oneOf('a', 'e', '.', 'W', 'b', 'a b', ' ', '-', "'", '"', '$$', '\\/', '\\\\', '${word}', '${empty}');
const glob = oneOf(
  ...['*/', '*.', '.*', '?', '*', 'W', 'b', '\\.', '*e*', '??', '${word}'],
  ...String.raw`[a-h] [^a] [!a] [!-a] [!-a]* [^!-a] *[!] [ [] [^] []a] [a-] [-W] [W-] [\W] [\]W] [V\-X] [[W] W[ ]a-z[ *\\`.split(
    ' ',
  ),
);
const number = oneOf('0', '1', '2', '4', '99', '-1', 'x', '${two}');
const fallback = fc.array(oneOf('x', '80', 'true', ' ', ': ', '"', "'", '$$', '/', '${word}', '${unset:-y}'), {
  maxLength: 3,
});

/** Every form of envsubst. */
const expression = fc.oneof(
  { arbitrary: plain, weight: 3 },
  joined(
    '${',
    fc.oneof(defined, oneOf('unset')),
    oneOf(':=', ':-', '=', ':?', ':+'),
    fallback.map((all) => all.join('')),
    '}',
  ),
  joined('${', defined, oneOf(',', ',,', '^', '^^', ',^'), '}'),
  joined('${#', defined, '}'),
  joined('${', ascii, oneOf('#', '##', '%', '%%'), glob, '}'),
  joined('${', ascii, ':', number, fc.oneof(oneOf(''), joined(':', number)), '}'),
  joined('${', defined, oneOf('/', '//', '/#', '/%'), argument, '/', fc.oneof(oneOf(''), argument), '}'),
  oneOf('$$', '$${word}', '$$${word}', '$word', '$(date)', '${foreign:0:4}'),
);

/** Each has its closing brace. Without one, Flux reads on into the object's other fields. */
const malformed = oneOf('${a.b}', '${a-b}', '${a[@]}', '${!a}', '${ a }', '${}', '${{ a }}', '${word:}', '${word#}');

/** Text that decides the style in which Flux prints the string, and where it folds it. */
const filler = oneOf(
  ...['a', 'x-', '1', '.', ' ', '  ', ': ', ' #', '- ', '"', "'", '\\', '{', '[', '*', '@', 'é', '🚀'],
  ...['\t', '\n', '\n', '\n\n', '\n  ', ' \n', 'some words '.repeat(6), 'some words '.repeat(7).trim()],
);

/** Flux also fails on several lines that start with a tab and hold no variable, which synclint does not look at. */
const text = joined(
  fc.array(filler, { maxLength: 2 }).map((all) => all.join('')),
  few(joined(rarely(malformed, expression, 40), fc.oneof(oneOf(''), filler)), 3).map((all) => all.join('')),
).filter((all) => !all.startsWith('\t') || /(?<!\$)\$\{/.test(all));

const STYLES = [Scalar.PLAIN, Scalar.QUOTE_SINGLE, Scalar.QUOTE_DOUBLE, Scalar.BLOCK_LITERAL, Scalar.BLOCK_FOLDED];

/** Each string with a `$` is in `style`, as far as YAML can write it so and Go can read it. */
function styled(object, style) {
  const document = new Document(object);
  visit(document, {
    Scalar(role, node) {
      if (role !== 'key' && String(node.value).includes('$')) node.type = style;
    },
  });
  const written = document.toString();
  // Go refuses a block that starts with a tab, and one such file would fail the build of all.
  const isRefused = /[|>][-+]?\n[ \n]*\t/.test(written);
  // kustomize adds blank lines to a folded scalar that has indented lines, or keeps its last. synclint does not copy that.
  const isMangled = / >[-+\d]*\n/.test(written) && /(?:\\n|")(?: |\\t)|\\n\\n"/.test(JSON.stringify(object));
  return style !== Scalar.QUOTE_DOUBLE && (isRefused || isMangled) ? styled(object, Scalar.QUOTE_DOUBLE) : written;
}

const widget = (spec) => ({ apiVersion: 'example.com/v1', kind: 'Widget', spec });
const configMap = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', data });

/** Only one string of an object has variables, or a stray quote in it could be closed by one in the next. */
const holder = fc.oneof(
  text.map((value) => configMap({ value })),
  text.map((value) => widget({ value })),
  text.map((value) => widget({ items: ['first', value] })),
  text.map((value) => widget({ deep: [{ 'a-rather-long-key.example.com/name': value }] })),
  text.map((value) => widget({ rows: [[value]] })),
  joined(oneOf('', 'a.'), '${', oneOf('word', 'two', 'octal', 'no', 'date', 'star', 'empty'), '}').map((key) =>
    configMap({ [key]: 'x' }),
  ),
  // Flux puts in nothing for a variable that it does not have.
  oneOf('${unset}', 'a${unset}b', '${unset^^}', '${#unset}').map((value) => widget({ value })),
);

const DISABLED = { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' };
const marks = rarely(oneOf({ labels: DISABLED }, { annotations: DISABLED }), fc.constant({}), 30);

/** A function from a name to the text of an object that holds variables. */
export const substituted = fc.tuple(holder, marks, oneOf(...STYLES)).map(
  ([body, metadata, style]) =>
    (name) =>
      styled({ ...body, metadata: { name, ...metadata } }, style),
);

const pod = (image) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: [{ name: 'main', image, envFrom: [{ configMapRef: { name: 'settings' } }] }] },
});
const named = (name, body, metadata = {}) => ({ ...body, metadata: { name, ...metadata } });

const web = fc
  .tuple(
    oneOf('web', 'web:1', 'web@sha256:abc', 'web:${two}', '${image}'),
    some({ namespace: oneOf('own'), labels: oneOf({ tier: 'front' }) }),
  )
  .map(([image, metadata]) =>
    named(
      'web',
      { apiVersion: 'apps/v1', kind: 'Deployment', spec: { replicas: '${two}', template: pod(image) } },
      metadata,
    ),
  );

const extra = oneOf(
  named('settings', configMap({ host: '${word,,}.example.com' })),
  named('shop', { apiVersion: 'v1', kind: 'Namespace' }),
  named('reader', { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' }),
  named('w', widget({ on: 'yes', since: '2024-01-02' }), { annotations: { note: 'x-${two}', team: 'own' } }),
  named('n-${two}', configMap({})),
  named('n-2', configMap({})),
  named('${empty}', configMap({})),
  named('stray', { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' }),
  { apiVersion: 'v1', kind: 'List', items: [named('listed', configMap({ a: '${word}' }))] },
  named('local', configMap({}), { annotations: { 'config.kubernetes.io/local-config': 'true' } }),
);

const target = oneOf(
  { kind: 'Deployment' },
  { name: 'web' },
  { name: 'w.*', group: 'apps' },
  { labelSelector: 'tier=front' },
  { kind: 'Job' },
  { namespace: 'own' },
);
const deployment = (name, rest, metadata) =>
  yaml(named(name, { apiVersion: 'apps/v1', kind: 'Deployment', ...rest }, metadata));
const patch = some(
  {
    patch: oneOf(
      deployment('web', { spec: { paused: true } }),
      deployment('renamed', { spec: { minReadySeconds: '${two}' } }, { annotations: { patched: '${word}' } }),
      deployment('web', { $patch: 'delete' }),
      yaml([{ op: 'add', path: '/metadata/annotations', value: { added: 'x${two}' } }]),
      yaml([{ op: 'replace', path: '/metadata/name', value: 'site' }]),
      '[{"op": "remove", "path": "/spec/replicas"}]',
    ),
    target,
    options: oneOf({ allowNameChange: true }),
  },
  'patch',
  'target',
);
const patches = few(rarely(oneOf({ patch: deployment('web', { spec: { paused: false } }) }), patch, 6));

const images = (newTag) =>
  few(
    some(
      {
        name: oneOf('web', 'web', 'mirror/web'),
        newName: oneOf('mirror/web', ''),
        newTag,
        digest: oneOf('sha256:def'),
      },
      'name',
    ),
  );

const pairs = oneOf({ team: 'shop' }, { tier: 'back', 'example.com/cost': '1' }, { team: '${word}' }, {});
const RAW = 'raw:';
/** Scalars that Flux's lenient reading of a kustomization respells. */
const unquoted = oneOf('1.10', '0123', '1.2345678912', '1e3', '08123456', '20240102', 'yes', '1_000').map(
  (scalar) => RAW + scalar,
);

const own = some({
  namespace: oneOf('own'),
  namePrefix: oneOf('own-'),
  nameSuffix: fc.oneof(oneOf('-own'), unquoted),
  commonAnnotations: oneOf({ team: 'base' }),
  images: images(fc.oneof(oneOf('2', '${two}'), unquoted)),
  patches,
  components: oneOf(['../labelled']),
  configMapGenerator: oneOf([{ name: 'generated', literals: ['a=${word}'] }]),
  unknownField: oneOf('x'),
});
const header = rarely(
  oneOf(
    { kind: 'Component' },
    { kind: 'Component', apiVersion: 'kustomize.config.k8s.io/v1alpha1' },
    { apiVersion: 'v1' },
  ),
  oneOf({}, { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' }),
);

const spec = some({
  targetNamespace: oneOf('shop'),
  namePrefix: oneOf('p-'),
  nameSuffix: oneOf('-s'),
  commonMetadata: some({ labels: pairs, annotations: pairs }),
  patches,
  images: images(oneOf('3', '1.10', '')),
  components: rarely(
    oneOf(['../gone'], ['../adding', '../gone'], ['/adding']),
    oneOf(['../adding'], ['./../adding/']),
    4,
  ),
  ignoreMissingComponents: fc.boolean(),
  postBuild: rarely(oneOf({}, { substitute: {} }), fc.constant({ substitute: VARIABLES }), 6),
});

const component = (rest) => yaml({ apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', ...rest });
const COMPONENTS = {
  'labelled/kustomization.yaml': component({ labels: [{ pairs: { part: 'of' }, includeTemplates: true }] }),
  'adding/kustomization.yaml': component({ resources: ['added.yaml'], images: [{ name: 'web', newTag: 'added' }] }),
  'adding/added.yaml': yaml(named('added', configMap({ a: '${word}' }))),
};

const strays = rarely(
  oneOf(
    { 'app/values.yaml': 'replicas: 2\n' },
    { 'app/broken.yml': 'a: b: c\n' },
    { 'app/kustomization.yml': 'resources: []\n' },
  ),
  oneOf(
    {},
    { 'app/empty.yaml': '# Soon.\n---\n' },
    { 'app/.hidden/a.yml': yaml(named('hidden', configMap({}))) },
    { 'app/a.json': JSON.stringify(named('json', configMap({}))), 'app/b.YAML': yaml(named('upper', configMap({}))) },
    {
      'app/own/Kustomization': 'resources: [a.yaml]\nnamePrefix: in-\n',
      'app/own/a.yaml': yaml(named('a', configMap({}))),
      'app/own/b.yaml': 'x',
    },
  ),
);

const manifests = rarely(
  fc.constant({}),
  fc
    .tuple(web, fc.uniqueArray(extra, { maxLength: 5, size: 'max' }))
    .map(([first, others]) => ({ 'web.yaml': yaml(first), 'more/all.yml': yaml(...others) })),
);

const kustomizationFile = fc.option(
  fc.tuple(oneOf('kustomization.yaml', 'kustomization.yaml', 'Kustomization'), header, own),
  { freq: 3 },
);

/** The `spec` of a Kustomization, and the `files` of its source, in which its path is `app`. */
export const kustomizations = fc.tuple(spec, manifests, kustomizationFile, strays).map(([spec, listed, file, more]) => {
  const files = { ...COMPONENTS, 'app/README.md': 'An app.\n', ...more };
  for (const [path, content] of Object.entries(listed)) files[`app/${path}`] = content;
  if (file) {
    const [name, head, fields] = file;
    files[`app/${name}`] = yaml({ ...head, resources: Object.keys(listed), ...fields }).replaceAll(RAW, '');
  }
  return { spec, files };
});
