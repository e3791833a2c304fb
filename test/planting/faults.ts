/** The headline faults, each as the edits that put it into one unit. */
import { posix } from 'node:path';
import { parseAllDocuments } from 'yaml';

const NAME = 'planted-fault';
const FILE = `${NAME}.yaml`;
const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/**
 * `plant` gives the new text of each file, and the file and text of the line that must be reported. It gives nothing
 * for a unit where the edit would be no fault, or has no place.
 */
export const FAULTS = [
  { name: 'health check', rule: /^flux\/health-check-api-version$/, plant: wrongHealthCheck },
  {
    name: 'immutable Job',
    rule: /\/job-(immutable|without-force)$/,
    plant: (unit, repository) =>
      updatesInPlace(unit) && addJob(unit, repository, job(), unit.deployer === 'flux' ? 'kind: Job' : NAME),
  },
  {
    name: 'Job named after the clock',
    rule: /^helm\/job-name-unstable$/,
    plant: (unit, repository) =>
      chartOf(unit, repository) && addJob(unit, repository, job('-{{ now | date "20060102150405" }}'), 'now'),
  },
  {
    name: 'TTL',
    rule: /\/job-ttl$/,
    plant: (unit, repository) =>
      restoresDeleted(unit) && addJob(unit, repository, job('', 'ttlSecondsAfterFinished: 60'), 'ttlSeconds'),
  },
];

const job = (suffix = '', setting = 'backoffLimit: 1') => `apiVersion: batch/v1
kind: Job
metadata:
  name: ${NAME}${suffix}
  namespace: default
spec:
  ${setting}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.36
`;

function updatesInPlace(unit) {
  if (unit.deployer === 'flux') return !unit.force.value;
  if (unit.deployer === 'argo') return !unit.syncOptions.some(({ value }) => value === 'Force=true');
  return unit.release?.actions.some(({ name }) => name === 'upgrade');
}

/** Helm itself never looks for a Job again. */
const restoresDeleted = (unit) =>
  !unit.release || unit.doubts.includes('open-input') || unit.driftDetection?.value === 'enabled';

/** The directory of the unit's own chart, unless that is an archive or only wraps a kustomization's input. */
function chartOf(unit, repository) {
  const sources = unit.deployer === 'argo' ? unit.sources.filter(({ tool }) => tool === 'helm') : [unit];
  const directory = sources.flatMap(({ charts }) => charts).find((chart) => chart.directory !== undefined)?.directory;
  return directory !== undefined && repository.kind(directory) === 'directory' ? posix.join(directory) : undefined;
}

function directoryOf(unit) {
  if (unit.deployer !== 'argo') return unit.directory;
  const takesAll = ({ tool, field }) =>
    tool === 'kustomize' || (tool === 'directory' && !field.at('directory', 'include').present);
  return unit.sources.find(takesAll)?.directory;
}

function addJob(unit, repository, text, marker) {
  const chart = chartOf(unit, repository);
  const directory = chart ? posix.join(chart, 'templates') : directoryOf(unit);
  if (directory === undefined) return undefined;
  const file = posix.join(directory, FILE);
  const files = new Map([[file, text]]);
  const list = KUSTOMIZATIONS.map((name) => posix.join(directory, name)).find((path) => repository.kind(path));
  if (list && !chart) {
    const listed = edited(repository.textOf(list), 0, (document) => append(document, ['resources'], FILE));
    if (!listed) return undefined;
    files.set(list, listed);
  }
  return { files, file, marker };
}

/** The entry goes where the unit's list is written, which may be a patch. `wait: true` would override it. */
function wrongHealthCheck(unit, repository) {
  if (unit.deployer !== 'flux' || !unit.declaration) return undefined;
  const list = unit.spec.at('healthChecks').origin;
  const wait = unit.wait.value ? unit.wait.at?.origin : list;
  if (list.kind !== 'yaml' || wait?.kind !== 'yaml' || wait.file !== list.file || wait.document !== list.document)
    return undefined;
  const text = edited(repository.textOf(list.file), list.document, (document) => {
    if (unit.wait.value) document.setIn(wait.path, false);
    const entry = document.createNode({ apiVersion: 'v1', kind: 'Job', name: NAME, namespace: 'default' });
    entry.get('apiVersion', true).comment = ` ${NAME}`;
    append(document, list.path, entry);
  });
  return text && { files: new Map([[list.file, text]]), file: list.file, marker: `# ${NAME}` };
}

function append(document, path, item) {
  if (document.getIn(path)?.items) document.addIn(path, item);
  else document.setIn(path, document.createNode([item]));
}

/** The text with one document changed, or nothing if the path leads through an alias. */
function edited(text, index, change) {
  const documents = parseAllDocuments(text, { uniqueKeys: false });
  try {
    change(documents[index]);
    return documents.map((document) => document.toString({ lineWidth: 0, directives: true })).join('');
  } catch {
    return undefined;
  }
}
