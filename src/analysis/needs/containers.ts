/** What the text of a container shows: the hosts that it calls and the Jobs that it waits for. */

import { fromBase64 } from '../../base/text.ts';
import { podOf } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { GUESSES } from '../../tools/guesses.ts';

export interface Text {
  readonly text: string;
  /** Where the text is written. For a Secret this is the reference to it, so that no report shows its value. */
  readonly at: Field;
}

export type Environment = ReadonlyMap<string, Text>;
export type FindData = (kind: 'ConfigMap' | 'Secret', name: string) => KubeObject | undefined;

const URL_HOST = /:\/\/(?:[^\s/@]*@)?([\w.-]+)/g;
const HOST_AND_PORT = /(?<![\w./-])([\w.-]+):\d{2,5}(?![\w.@-])/g;
/** A file's owner and an image can look like `host:port`. */
const LOOKALIKE = /(?:\bchown(?: +-\S{1,20}){0,4} +|--image[= ])\S+/g;
const VARIABLE = /\$(?:\((\w+)\)|\{(\w+)\}|(\w+))/g;
const JOB_PREFIX = /^jobs?(?:\.batch)?\/(.+)/;
const JOB_WORDS = new Set(['job', 'jobs', 'job-wr', 'job-we']);
const MAX_EXPANSION = 1024;

export const initContainersOf = (object: KubeObject): Field[] =>
  podOf(object)?.at('spec', 'initContainers').items() ?? [];

const argumentsOf = (container: Field): Field[] => ['command', 'args'].flatMap((key) => container.at(key).items());

/** The command with its arguments, as one line. */
export const commandOf = (container: Field): string =>
  argumentsOf(container)
    .map((argument) => argument.text())
    .join(' ');

function dataOf(kind: 'ConfigMap' | 'Secret', selector: Field, find: FindData): Map<string, Text> {
  const name = selector.at('name');
  const object = name.present ? find(kind, name.text() ?? '') : undefined;
  const data = new Map<string, Text>();
  for (const [key, value] of object?.at('data').entries() ?? []) {
    const text = value.text() ?? '';
    data.set(key, kind === 'Secret' ? { text: fromBase64(text), at: name } : { text, at: value });
  }
  for (const [key, value] of object?.at('stringData').entries() ?? [])
    data.set(key, { text: value.text() ?? '', at: name });
  return data;
}

/** A container's variables, followed into the ConfigMaps and Secrets that `find` knows. */
export function environmentOf(container: Field, find: FindData): Environment {
  const environment = new Map<string, Text>();
  for (const source of container.at('envFrom').items()) {
    const data = [
      ...dataOf('ConfigMap', source.at('configMapRef'), find),
      ...dataOf('Secret', source.at('secretRef'), find),
    ];
    for (const [key, value] of data) environment.set((source.at('prefix').text() ?? '') + key, value);
  }
  for (const variable of container.at('env').items()) {
    const follow = (kind: 'ConfigMap' | 'Secret', selector: Field) =>
      dataOf(kind, selector, find).get(selector.at('key').text() ?? '');
    const at = variable.at('value');
    const value =
      follow('ConfigMap', variable.at('valueFrom', 'configMapKeyRef')) ??
      follow('Secret', variable.at('valueFrom', 'secretKeyRef'));
    environment.set(variable.at('name').text() ?? '', value ?? { text: expand(at.text() ?? '', environment), at });
  }
  return environment;
}

/** Variables as Kubernetes or a shell would fill them in. Long values stay out, since they could double each time. */
const expand = (text: string, environment: Environment): string =>
  text.replace(VARIABLE, (written, a?: string, b?: string, c?: string) => {
    const value = environment.get(a ?? b ?? c ?? '')?.text;
    return value && value.length <= MAX_EXPANSION ? value : written;
  });

const expandedArguments = (container: Field, environment: Environment): Text[] =>
  argumentsOf(container).map((at) => ({ text: expand(at.text() ?? '', environment), at }));

const wordsOf = ({ text, at }: Text): Text[] =>
  (text.match(/[^\s"'`;&|()\\]+/g) ?? []).map((word) => ({ text: word, at }));

function addressesIn({ text, at }: Text): Text[] {
  const matches = [...text.matchAll(URL_HOST), ...text.replace(LOOKALIKE, '').matchAll(HOST_AND_PORT)];
  return matches.map(([, host = '']) => ({ text: host, at }));
}

/** Addresses, and the word after `-h` or after `nc` and its flags. */
export function hostsInCommand(container: Field, environment: Environment): Text[] {
  const written = expandedArguments(container, environment);
  const hosts = written.flatMap(addressesIn);
  let after: string | undefined;
  for (const word of written.flatMap(wordsOf)) {
    if (after === 'nc' && /^(-|\d+$)/.test(word.text)) continue;
    if (after === 'nc' || after === '-h') hosts.push(word);
    after = word.text.slice(word.text.lastIndexOf('/') + 1);
  }
  return hosts;
}

/** Addresses, and the whole value of a variable that is named like a host. */
export const hostsInEnvironment = (environment: Environment): Text[] =>
  [...environment].flatMap(([name, value]) => [
    ...(GUESSES.imageVariable.test(name) ? [] : addressesIn(value)),
    ...(GUESSES.hostVariable.test(name) ? [{ ...value, text: value.text.trim() }] : []),
  ]);

/** What an init container gives as the name of a Job. */
export function jobNamesIn(container: Field, environment: Environment): Text[] {
  const words = expandedArguments(container, environment).flatMap(wordsOf);
  const inCommand = words.flatMap(({ text, at }, index) => {
    const name = JOB_WORDS.has(words[index - 1]?.text ?? '') ? text : JOB_PREFIX.exec(text)?.[1];
    return name ? [{ text: name, at }] : [];
  });
  return [
    ...inCommand,
    ...[...environment].flatMap(([name, value]) => (GUESSES.jobVariable.test(name) ? [value] : [])),
  ];
}

/** An init container that seems to wait for a migration, whether or not it names the Job. */
export function migrationWaitOf(object: KubeObject): Field | undefined {
  return initContainersOf(object).find((container) => {
    const [name, command] = [container.at('name').text() ?? '', commandOf(container)];
    // A container named `migrate` that waits for something else runs the migration, so there the command must mention
    // it.
    return GUESSES.waitingContainer.test(name)
      ? GUESSES.migration.test(`${name} ${command}`)
      : GUESSES.waitingContainer.test(command) && GUESSES.migration.test(command);
  });
}
