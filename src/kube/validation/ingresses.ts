import type { HTTPIngressPath, Ingress, IngressBackend } from 'kubernetes-types/networking/v1.js';
import type { Faults } from './faults.ts';
import {
  ABSOLUTE_PATH,
  DNS_SUBDOMAIN,
  type Format,
  HOST,
  IP_ADDRESS,
  PATH_SEGMENT,
  PORT_NAME,
  SERVICE_NAME,
} from './formats.ts';
import { validateOptionalPort } from './numbers.ts';
import type { TypedField } from './typed-field.ts';

const RULE_HOST: Format = { ...HOST, test: (text) => HOST.test(text) && !IP_ADDRESS.test(text) };

const CLEAN_PATH: Format = {
  noun: 'a clean absolute path',
  advice: 'start it with "/", and leave out "//", "%2F", and "." or ".." as a segment',
  test: (text) => ABSOLUTE_PATH.test(text) && !/\/\/|\/\.\.?(\/|$)|%2f/i.test(text),
};

/** After `ValidateIngressCreate`. */
export function validateIngress(faults: Faults, ingress: TypedField<Ingress>): void {
  const spec = ingress.at('spec');
  const [rules, fallback, className] = [spec.at('rules'), spec.at('defaultBackend'), spec.at('ingressClassName')];
  if (!fallback.present) faults.require(rules, 'an Ingress without a defaultBackend', fallback);
  validateBackend(faults, fallback);
  faults.filledAs(className, DNS_SUBDOMAIN);
  const annotated = ingress.at('metadata', 'annotations').at('kubernetes.io/ingress.class');
  if (className.string() && annotated.string() !== undefined && annotated.value !== className.value)
    faults.add('mustBe', annotated, {
      detail: `${className.value}, as ingressClassName is`,
      other: className,
      onCreate: true,
    });
  for (const rule of rules.items()) {
    faults.format(rule.at('host'), RULE_HOST);
    faults.filled(rule.at('http', 'paths'));
    for (const path of rule.at('http', 'paths').items()) validatePath(faults, path);
  }
  for (const tls of spec.at('tls').items()) {
    for (const host of tls.at('hosts').items()) faults.filledAs(host, HOST);
    faults.format(tls.at('secretName'), DNS_SUBDOMAIN);
  }
}

/** After `validateHTTPIngressPath`. */
function validatePath(faults: Faults, entry: TypedField<HTTPIngressPath>): void {
  const [path, type] = [entry.at('path'), entry.at('pathType')];
  faults.filled(type);
  if (type.value === 'Exact' || type.value === 'Prefix') {
    faults.require(path, `pathType ${type.value}`, type);
    faults.format(path, CLEAN_PATH);
  } else faults.format(path, ABSOLUTE_PATH);
  if (entry.present) faults.require(entry.at('backend'));
  validateBackend(faults, entry.at('backend'));
}

/** After `validateIngressBackend`. */
function validateBackend(faults: Faults, backend: TypedField<IngressBackend>): void {
  const [service, resource] = [backend.at('service'), backend.at('resource')];
  faults.exactlyOne(backend, ['service', 'resource']);
  faults.filledAs(resource.at('apiGroup'), DNS_SUBDOMAIN);
  faults.filledAs(resource.at('kind'), PATH_SEGMENT);
  faults.filledAs(resource.at('name'), PATH_SEGMENT);
  if (!service.present) return;
  const port = service.at('port');
  const [name, number] = [port.at('name'), port.at('number')];
  faults.filled(service.at('name'));
  for (const format of SERVICE_NAME) faults.format(service.at('name'), format);
  faults.format(name, PORT_NAME);
  validateOptionalPort(faults, number);
  if (name.isSet && number.value) faults.atMostOne(port, ['name', 'number']);
  else if (!name.isSet && !number.value) faults.noChoice(port, ['number', 'name']);
}
