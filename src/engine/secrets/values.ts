import { flatMap, getOrMake, memoize } from '../../base/collections.ts';
import { fromBase64 } from '../../base/text.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Unit, World } from '../../model/world.ts';
import { hasCode, maskLiterals } from './template-code.ts';

/** Shorter values, such as `admin` or `5432`, are masked only where a Secret is written. */
const SHORTEST_RECOGNISABLE = 6;
/** Charts have these as defaults. Hiding one would give it away, in each key and message that holds the word. */
const PLACEHOLDER = /^(?:password|secret)$/i;
/** Argo CD declares clusters and repositories in Secrets. These keys only name them, and messages need to show that. */
const PUBLIC_KEYS = ['name', 'server', 'project'];
/** These keys of a repository's Secret are public too, since its Applications state the same values openly. */
const REPOSITORY_KEYS = ['url', 'type'];

const CREDENTIAL_KEY =
  /((?:pass(?:word|wd|phrase)?|token|(?:api|access|secret|private)[_-]?key|client[_-]?secret)["']?(?:=|:[ \t]+|:(?=")))/
    .source;

/** A key that names a credential, its separator, and a value that is no variable, template action or boolean. */
export const CREDENTIAL = new RegExp(
  CREDENTIAL_KEY + /(?!["']?(?:\$|\{\{)|(?:true|false)\b)("[^"\n]*"?|'[^'\n]*'?|\S+)/.source,
  'gi',
);

const CODE = /\{\{.*?(?:\}\}|$)|\$\{[^}]*\}/.source;
/** The same, but the value may hold template code. */
const CREDENTIAL_WITH_CODE = new RegExp(
  `${CREDENTIAL_KEY}(?!["']?\\$[^{]|(?:true|false)\\b)("(?:${CODE}|[^"\\n])*"?|'(?:${CODE}|[^'\\n])*'?|(?:${CODE}|\\S)+)`,
  'gi',
);

/** Masks the literal text after each key that names a credential. */
export const maskCredentials = (line: string): string =>
  line.replace(CREDENTIAL_WITH_CODE, (_, key, value) => key + maskLiterals(value, /^["']?\{\{/.test(value)));

/** Masks keep their length, so columns stay right. */
const withoutUrlPasswords = (text: string): string =>
  text.replace(/(?<=:\/\/[^/\s:@]{0,200}:)[^/\s@]{1,500}(?=@)/g, (password) => maskLiterals(password));

const maskWhole = (value: string): string => (hasCode(value) ? maskLiterals(value) : '*'.repeat(value.length));

/** The values that Terraform is told to keep secret. */
export const sensitiveIn = (world: World): Field[] =>
  [...new Set(world.units('helm').map(({ invocation }) => invocation?.sensitive ?? []))].flat();

/** Hides the value of each Secret in the world, wherever in a text it stands. */
export const valueMaskOf = memoize((world: World): ((text: string) => string) => {
  const secrets = [
    ...world.clusters.flatMap((cluster) => cluster.all('', 'Secret')),
    ...world.repository.written('', 'Secret'),
  ];
  const sensitive = sensitiveIn(world).flatMap((field) => field.text() ?? []);
  const values = new Set([...flatMap(new Set(secrets), formsOf), ...sensitive.flatMap(withParts)]);
  // A user or database name that is also an object's name is no secret, and hiding it would garble the message.
  const isName = (value: string) => namesIn(world).includes(value);
  const hidden = [...values]
    .filter((value) => value.length >= SHORTEST_RECOGNISABLE && !PLACEHOLDER.test(value))
    .sort((a, b) => b.length - a.length);
  const masked = new Map<string, string>();
  const hide = (text: string, value: string) =>
    text.includes(value) && !isName(value) ? text.replaceAll(value, maskWhole) : text;
  const mask = (text: string) => withoutUrlPasswords(hidden.reduce(hide, text));
  return (text) => getOrMake(masked, text, () => mask(text));
});

const formsOf = memoize((secret: KubeObject) => valuesOf(secret).flatMap(withParts));

function valuesOf(secret: KubeObject): string[] {
  const type = secret.label('argocd.argoproj.io/secret-type').string();
  const shown = type === undefined ? [] : type === 'cluster' ? PUBLIC_KEYS : [...PUBLIC_KEYS, ...REPOSITORY_KEYS];
  const under = (key: string) =>
    secret
      .at(key)
      .entries()
      .flatMap(([name, field]) => (shown.includes(name) ? [] : (field.text() ?? [])));
  const encoded = under('data');
  return [...under('stringData'), ...encoded, ...encoded.map(fromBase64)];
}

/**
 * The forms in which a value may turn up: whole, without line ends as Flux substitutes it, or as one credential out of a
 * value that is a file of settings.
 */
const withParts = (value: string): string[] => [
  value.trim(),
  value.replaceAll('\n', ''),
  ...Array.from(value.matchAll(CREDENTIAL), ([, , part = '']) => part.replace(/^["']|["']$/g, '')),
];

/** The names and namespaces of objects, and the directories of charts. Those that a variable fills in are left out, since they may come from a Secret. */
const namesIn = memoize((world: World): string => {
  const uses = world.units('flux').flatMap((unit) => unit.substitution.uses);
  const filled = new Set(
    uses.filter(({ path }) => path[0] === 'metadata' && path.length === 2).map(({ object }) => object),
  );
  for (const object of flatMap(world.units(), namedByVariable)) filled.add(object);
  const objects = flatMap(world.clusters, (cluster) => cluster.objects).filter((object) => !filled.has(object));
  const names = flatMap(objects, ({ name, namespace }) => [name, namespace]);
  const directories = world.units().flatMap(({ charts }) => charts.map(({ directory }) => directory));
  return [...new Set([...names, ...directories])].join('\n');
});

/** A variable in a unit's declaration, such as in a chart's values, may end up in the names of its objects. */
function namedByVariable({ parent, declaration, objects }: Unit): KubeObject[] {
  if (parent?.deployer !== 'flux') return [];
  const { uses, variables } = parent.substitution;
  const values = uses.flatMap(({ object, name }) => (object === declaration && variables.get(name)?.value) || []);
  return values.length ? objects.filter(({ title }) => values.some((value) => title.includes(value))) : [];
}
