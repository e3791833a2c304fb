import {
  type Applied,
  appliedIn,
  defineRule,
  examine,
  type Field,
  HELM_GROUP,
  IMAGE_GROUP,
  isLoose,
  isPlaceholder,
  kindId,
  mayBeAltered,
  type Report,
  SOURCE_GROUP,
} from '../../src/analysis/index.ts';

const effect = 'the {{kind}} never becomes Ready';

const messages = {
  ociWithoutType: {
    problem: '{{object}} has an oci:// URL, but not type: oci',
    effect: `${effect}, and no chart is pulled from it`,
    fix: 'set type: oci',
  },
  typeWithoutOci: {
    problem: '{{object}} has type: oci, but its URL does not start with oci://',
    effect: 'no chart can be pulled from it',
    fix: 'remove type for a repository with an index.yaml, or start the URL with oci://',
  },
  tagInName: {
    problem: '{{key}} of {{object}} ends in the tag or digest {{suffix}}',
    effect,
    fix: 'remove it{{#if hasRef}}, and give it under ref{{/if}}',
  },
  schemeInImage: { problem: 'image of {{object}} starts with {{scheme}}', effect, fix: 'remove {{scheme}}' },
  upperCase: { problem: 'the repository in {{key}} of {{object}} has capitals', effect, fix: 'write it in lower case' },
  colonInUrl: {
    problem: 'the URL of {{object}} has a colon before its path, where only a port can stand',
    effect,
    fix: 'write a slash, as in ssh://git@github.com/acme/fleet',
  },
  noCredentials: {
    problem: '{{object}} has {{needer}}, but no secretRef',
    effect,
    fix: 'name a Secret with {{needed}}',
  },
  noTagToVerify: {
    problem: '{{object}} verifies the signature of a tag, but its ref names no tag',
    effect,
    fix: 'set ref.tag or ref.semver, or use mode: HEAD',
  },
  notRange: {
    problem: '"{{value}}" in {{object}} is not a version or a range of versions',
    effect,
    fix: 'write one such as 1.4.0 or 1.x, or "*" for the latest',
  },
};

interface Fault extends Pick<Report<keyof typeof messages>, 'message' | 'data' | 'fix'> {
  readonly at: Field;
  /** The absent field that would mend it. */
  readonly lacking?: Field;
}

const CHECKS = new Map<string, (spec: Field) => Iterable<Fault>>([
  [`${SOURCE_GROUP}/GitRepository`, gitRepositoryFaults],
  [`${SOURCE_GROUP}/HelmChart`, chartFaults],
  [`${SOURCE_GROUP}/HelmRepository`, helmRepositoryFaults],
  [`${SOURCE_GROUP}/OCIRepository`, ociRepositoryFaults],
  [`${HELM_GROUP}/HelmRelease`, (spec) => chartFaults(spec.at('chart', 'spec'))],
  [`${IMAGE_GROUP}/ImagePolicy`, (spec) => rangeFaults(spec.at('policy', 'semver', 'range'))],
  [`${IMAGE_GROUP}/ImageRepository`, imageRepositoryFaults],
]);

export default defineRule({
  id: 'flux/spec-invalid',
  level: 'error',
  messages,
  objects: appliedIn,
  *checkObject(applied) {
    const { unit, object } = applied;
    for (const { at, lacking, data, ...fault } of CHECKS.get(kindId(object))?.(object.at('spec')) ?? []) {
      if (at.unknown || isPlaceholder(applied, at.string() ?? '') || (lacking && isMisnamed(applied))) continue;
      const mayBePatched = lacking && (isLoose(applied) || (unit && mayBeAltered(unit)));
      if (mayBePatched && fault.message === 'noCredentials') continue;
      yield {
        ...fault,
        data: { object: object.shortTitle, kind: object.kind, value: at.text(), ...data },
        at,
        subject: at,
        unit,
        object,
        level: mayBePatched ? 'warning' : 'error',
      };
    }
  },
});

/** `k8s/unknown-field` reports a field that is only misspelt or misplaced. */
const isMisnamed = (applied: Applied): boolean => examine(applied)?.unknownFields.some(({ meant }) => meant) ?? false;

function* helmRepositoryFaults(spec: Field): Generator<Fault> {
  const [type, url] = [spec.at('type'), spec.at('url')];
  const scheme = /^(oci|https?):\/\//.exec(url.string() ?? '')?.[1];
  if (scheme === 'oci' && (!type.present || type.value === 'default')) {
    const fix = { safe: true, edits: [{ set: type, to: 'oci' }] };
    yield type.present
      ? { message: 'ociWithoutType', at: type, fix }
      : { message: 'ociWithoutType', at: url, lacking: type, fix };
  } else if (scheme?.startsWith('http') && type.value === 'oci') yield { message: 'typeWithoutOci', at: url };
}

function* ociRepositoryFaults(spec: Field): Generator<Fault> {
  const url = spec.at('url');
  yield* nameFaults(url, 'url', /^oci:\/\/(.*)/.exec(url.string() ?? '')?.[1] ?? '');
  if (!spec.at('ref', 'digest').text()) yield* rangeFaults(spec.at('ref', 'semver'));
}

function* imageRepositoryFaults(spec: Field): Generator<Fault> {
  const at = spec.at('image');
  const [scheme] = /^\w+:\/\//.exec(at.string() ?? '') ?? [];
  if (scheme) yield { message: 'schemeInImage', at, data: { scheme } };
  else yield* nameFaults(at, 'image', at.string() ?? '');
}

/** The name of a repository in a registry. Its host may have a port and capitals. */
function* nameFaults(at: Field, key: 'url' | 'image', name: string): Generator<Fault> {
  const path = name.slice(name.indexOf('/') + 1);
  const [suffix] = /[:@].*/.exec(path) ?? [];
  if (suffix) yield { message: 'tagInName', at, data: { key, suffix, hasRef: key === 'url' } };
  else if (/[A-Z]/.test(path)) yield { message: 'upperCase', at, data: { key } };
}

function* gitRepositoryFaults(spec: Field): Generator<Fault> {
  const [url, provider, secret, ref] = [spec.at('url'), spec.at('provider'), spec.at('secretRef'), spec.at('ref')];
  const needs = (at: Field, needer: string, needed: string): Fault[] =>
    secret.present ? [] : [{ message: 'noCredentials', at, lacking: secret, data: { needer, needed } }];
  const [, scheme, host = ''] = /^(ssh|https?):\/\/(?:[^/]*@)?([^/]*)/.exec(url.string() ?? '') ?? [];
  if (/^[^[]*:\d*[^\d:]/.test(host)) yield { message: 'colonInUrl', at: url };
  if (provider.value === 'github') yield* needs(provider, 'provider: github', "a GitHub App's key");
  else if (scheme === 'ssh') yield* needs(url, 'an ssh:// URL', 'identity and known_hosts');

  const choice = ['commit', 'name', 'tag', 'semver'].find((key) => ref.at(key).text());
  const mode = spec.at('verify', 'mode');
  if (choice === 'semver') yield* rangeFaults(ref.at('semver'));
  if (!choice && !ref.unknown && (mode.value === 'Tag' || mode.value === 'TagAndHEAD'))
    yield { message: 'noTagToVerify', at: mode, lacking: ref.at('tag') };
}

/** The version of a chart in a Git repository or a bucket is ignored. */
function* chartFaults(spec: Field): Generator<Fault> {
  if (spec.at('sourceRef', 'kind').value === 'HelmRepository') yield* rangeFaults(spec.at('version'));
}

/**
 * Reports only words such as `latest` or `main`. Other text is not parsed, since Go's ranges have forms that npm's
 * lack.
 */
function* rangeFaults(at: Field): Generator<Fault> {
  if (/^(?!v?[\dx*])[a-z]/i.test(at.string() ?? '')) yield { message: 'notRange', at };
}
