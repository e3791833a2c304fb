/** Finds helmfiles by their name, or by what they hold. A search of text only, since most are templates. */

import { basename, childPath, dirname } from '../base/path.ts';
import type { Repository } from '../snapshot/repository.ts';

export const isHelmfile = (file: string): boolean => /(^|\/)helmfile(\.d\/[^/]+)?\.ya?ml(\.gotmpl)?$/.test(file);

/** Every helmfile that deploys something has one of these. */
const DEPLOYING_KEY = /^(?:releases|helmfiles):/m;

/** No other tool has these keys. */
const OWN_KEY = /^(?:helmDefaults|helmfiles):/m;

/** Without one of those, a file must have no top-level key but helmfile's, and more than `releases` and their names. */
const TOP_LEVEL_KEYS = new Set(
  `apiVersions bases commonLabels defaultInherit environments helmBinary hooks kubeContext kubeVersion kustomizeBinary
  lockFilePath missingFileHandler missingFileHandlerConfig namespace releases repositories templates values`.split(
    /\s+/,
  ),
);
const SIGN = /^(?:bases|environments|repositories|templates):|^[ -]+chart: *["']?(?:\.\.?\/|oci:)/m;
const NAMES_CHART = /^defaultInherit:|^[ -]+(?:chart|inherit|<<):/m;

/** helmwave has `repositories` and `releases` too, but spells a release's keys in its own way. */
const HELMWAVE_KEY = /^[ -]+(?:depends_on|create_namespace|allow_failure|pending_release_strategy|wait_for_jobs):/m;
const OTHER_NAME = /helmwave|(?:^|[-_.])values[-_.]/i;

/** The files of another name that read as a helmfile. Some may be parts of another. */
export function helmfilesByContent(repository: Repository): string[] {
  const templates = repository.files.filter(
    (file) => file.endsWith('.gotmpl') && repository.mentions(file, DEPLOYING_KEY),
  );
  return [...repository.mentioning(DEPLOYING_KEY), ...templates].filter((file) => {
    const isChartValues = repository.kind(childPath(dirname(file), 'Chart.yaml')) === 'file';
    if (isHelmfile(file) || isChartValues || OTHER_NAME.test(basename(file))) return false;
    return readsAsHelmfile(repository.textOf(file) ?? '');
  });
}

function readsAsHelmfile(text: string): boolean {
  const keys = [...text.matchAll(/^([a-z][\w-]*):(?!\S)/gim)].map(([, key = '']) => key);
  if (OWN_KEY.test(text)) return !keys.includes('kind');
  const hasShape = keys.every((key) => TOP_LEVEL_KEYS.has(key)) && SIGN.test(text) && NAMES_CHART.test(text);
  return hasShape && !HELMWAVE_KEY.test(text);
}
