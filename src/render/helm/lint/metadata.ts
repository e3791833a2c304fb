/** Follows `Chartfile` of Helm's lint rules. */

import { satisfies } from '../../../base/semver.ts';
import { nearest } from '../../../base/spelling.ts';
import type { ChartFault } from '../../../model/chart.ts';
import type { Field } from '../../../model/field.ts';
import type { ChartFile } from '../chart/file.ts';
import { METADATA, metadataIn, type Shape } from '../chart/metadata.ts';
import type { HelmMajor } from '../request.ts';

const STRICT_VERSION = /^(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:[-+]|$)/;

// These three follow govalidator, but let a few rare misspellings pass.
const REQUEST_URL = /^[a-z][a-z\d+.-]*:(?!\/\/[^/?]* )/i;
const EMAIL = /^(?:"[^"]*"|[^\s"(),:;<>@[\\\]]+)@(?=[^@]*\.)[\w.~\u00a0-\uffff-]+$/;
const WEB_ADDRESS = /^(?:(?:ftp|tcp|udp|wss?|https?):\/\/(?!\/)|(?![^@]*:\/\/)(?=.*[.:]))\S+$/;

export function* metadataFaults(file: ChartFile, helm: HelmMajor): Generator<ChartFault> {
  const [written, metadata] = [file.mapping(), metadataIn(file, undefined)];
  yield* apiVersionFaults(metadata);
  for (const key of ['version', 'appVersion']) {
    const field = written.at(key);
    if (field.value !== undefined && field.string() === undefined)
      yield { is: 'notString', at: field.origin, subject: key, other: metadata.at(key).string() };
  }
  const version = metadata.at('version');
  const text = version.string() ?? '';
  const isLoose = helm === 4 && !STRICT_VERSION.test(text) && written.at('version').number() === undefined;
  if (isLoose || !satisfies(text, '>0.0.0-0')) yield { is: 'looseVersion', at: version.origin, subject: text };
  yield* addressFaults(metadata);
  if (helm === 4) yield* unknownKeys(written, METADATA);
}

function* apiVersionFaults(metadata: Field): Generator<ChartFault> {
  const apiVersion = metadata.at('apiVersion');
  if (apiVersion.value === 'v2') return;
  if (apiVersion.value !== 'v1') {
    yield { is: 'apiVersion', at: apiVersion.origin, subject: apiVersion.string() ?? '' };
    return;
  }
  for (const key of ['dependencies', 'type']) {
    const field = metadata.at(key);
    if (field.string() || field.items().length) yield { is: 'needsV2', at: field.keyOrigin, subject: key };
  }
}

function* addressFaults(metadata: Field): Generator<ChartFault> {
  const maintainers = metadata.at('maintainers').items();
  for (const maintainer of maintainers)
    if (!maintainer.at('name').value) yield { is: 'namelessMaintainer', at: maintainer.origin };
  const given = (fields: Field[]) => fields.filter(({ value }) => value);
  const checks = [
    ['source URL', REQUEST_URL, metadata.at('sources').items()],
    ['icon URL', REQUEST_URL, given([metadata.at('icon')])],
    ['email address', EMAIL, given(maintainers.map((maintainer) => maintainer.at('email')))],
    ['URL', WEB_ADDRESS, given(maintainers.map((maintainer) => maintainer.at('url')))],
  ] as const;
  for (const [subject, pattern, fields] of checks)
    for (const field of fields)
      if (!pattern.test(field.string() ?? '')) yield { is: 'address', at: field.origin, subject };
}

function* unknownKeys(field: Field, shape: Shape): Generator<ChartFault> {
  if (typeof shape !== 'object') return;
  if ('list' in shape) {
    for (const item of field.items()) yield* unknownKeys(item, shape.list);
    return;
  }
  const keys = shape.fields.map(([key]) => key);
  for (const [key, child] of field.entries()) {
    const known = shape.fields.find(([name]) => name.toLowerCase() === key.toLowerCase());
    if (known) yield* unknownKeys(child, known[2]);
    else yield { is: 'unknownKey', at: child.keyOrigin, subject: key, other: nearest(key, keys) };
  }
}
