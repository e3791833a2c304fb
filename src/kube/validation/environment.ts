import type { Container, EnvVarSource, ObjectFieldSelector, ResourceFieldSelector } from 'kubernetes-types/core/v1.js';
import { parseQuantity } from '../quantity.ts';
import type { Faults } from './faults.ts';
import { ANNOTATION_KEY, DATA_KEY, DNS_SUBDOMAIN, type Format, QUALIFIED_NAME } from './formats.ts';
import type { TypedField } from './typed-field.ts';

const VARIABLE_NAME: Format = {
  noun: "a variable's name",
  advice: 'use printable ASCII characters other than "="',
  test: (text) => /^[ -<>-~]+$/.test(text),
};

const STRICT_VARIABLE_NAME: Format = {
  noun: "a variable's name",
  advice: 'use letters, digits, "_", "-" and ".", and no digit first',
  until: '1.32',
  test: (text) => !VARIABLE_NAME.test(text) || (DATA_KEY.test(text.slice(0, 253)) && !/^\d/.test(text)),
};

/** The API server checks this name as if it were a prefix, so it may end in "-". */
const SOURCE_NAME: Format = { ...DNS_SUBDOMAIN, test: (text) => DNS_SUBDOMAIN.test(text.replace(/.-$/, 'a')) };

const downwardField = (paths: readonly string[]): Format => ({
  noun: 'a field that a pod can read here',
  advice: `use ${paths.join(', ')}, metadata.labels['KEY'] or metadata.annotations['KEY']`,
  test(text) {
    const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(text) ?? [];
    if (map) return (map === 'labels' ? QUALIFIED_NAME : ANNOTATION_KEY).test(key);
    return paths.includes(text === 'spec.host' ? 'spec.nodeName' : text);
  },
});

const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const ADDRESSES = ['status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'];
const VARIABLE_FIELD = downwardField([...IDENTITY, 'spec.nodeName', 'spec.serviceAccountName', ...ADDRESSES]);
export const FILE_FIELD = downwardField([...IDENTITY, 'metadata.labels', 'metadata.annotations']);

const OWN_RESOURCE: Format = {
  noun: 'a request or limit',
  advice: 'write requests. or limits. before cpu, memory or ephemeral-storage',
  test: (text) => /^(limits|requests)\.(cpu$|memory$|ephemeral-storage$|hugepages-)/.test(text),
};

const BYTE_DIVISORS = '1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei'.split(' ');

/** After `ValidateEnv` and `ValidateEnvFrom`. */
export function validateEnvironment(faults: Faults, container: TypedField<Container>): void {
  for (const variable of container.at('env').items()) {
    const [name, field, other] = [variable.at('name'), variable.at('value'), variable.at('valueFrom')];
    faults.filledAs(name, VARIABLE_NAME);
    faults.format(name, STRICT_VARIABLE_NAME);
    if (!other.present) continue;
    if (field.text()) faults.add('twoValues', field, { detail: name.text() ?? '', other });
    else validateSource(faults, other);
  }
  for (const source of container.at('envFrom').items()) {
    faults.format(source.at('prefix'), VARIABLE_NAME);
    faults.format(source.at('prefix'), STRICT_VARIABLE_NAME);
    faults.exactlyOne(source, ['configMapRef', 'secretRef']);
    for (const reference of [source.at('configMapRef'), source.at('secretRef')]) {
      if (reference.present) faults.require(reference.at('name'));
      faults.format(reference.at('name'), SOURCE_NAME);
    }
  }
}

function validateSource(faults: Faults, source: TypedField<EnvVarSource>): void {
  const current = source.as<EnvVarSource & { fileKeyRef: unknown }>();
  if (!current.at('fileKeyRef').present)
    faults.exactlyOne(source, ['secretKeyRef', 'configMapKeyRef', 'fieldRef', 'resourceFieldRef']);
  validateFieldRef(faults, source.at('fieldRef'), VARIABLE_FIELD);
  validateResourceRef(faults, source.at('resourceFieldRef'));
  for (const reference of [source.at('configMapKeyRef'), source.at('secretKeyRef')]) {
    if (!reference.present) continue;
    faults.require(reference.at('name'));
    faults.format(reference.at('name'), DNS_SUBDOMAIN);
    faults.filledAs(reference.at('key'), DATA_KEY);
  }
}

/** After `validateObjectFieldSelector`. */
export function validateFieldRef(faults: Faults, selector: TypedField<ObjectFieldSelector>, fields: Format): void {
  if (!selector.present) return;
  faults.among(selector.at('apiVersion'), ['v1']);
  faults.filledAs(selector.at('fieldPath'), fields);
}

/** After `validateContainerResourceFieldSelector`. */
export function validateResourceRef(faults: Faults, selector: TypedField<ResourceFieldSelector>): void {
  if (!selector.present) return;
  const [resource, divisor] = [selector.at('resource'), selector.at('divisor')];
  faults.filledAs(resource, OWN_RESOURCE);
  const amount = parseQuantity(divisor.text());
  const allowed = resource.string()?.endsWith('.cpu') ? ['1', '1m'] : BYTE_DIVISORS;
  if (amount && OWN_RESOURCE.test(resource.string() ?? '') && allowed.every((text) => parseQuantity(text) !== amount))
    faults.mustBe(divisor, allowed.join(' or '), resource);
}
