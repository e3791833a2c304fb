import { type Field, isMapping } from '../../model/field.ts';
import { attempt, Failure, type Gap } from '../../model/rendered.ts';
import { isOpaque, isUnknown, unknownValue } from '../../model/unknown.ts';
import { causedBy } from '../../model/write.ts';
import type { ValuesLayer } from '../../render/helm/request.ts';
import { escapedValue, parseAssignments } from '../../render/helm/values/set-flag.ts';
import { pathsFor } from '../../scripts/shell/directories.ts';
import type { Repository } from '../../snapshot/repository.ts';

type SetFlag = Exclude<ValuesLayer['kind'], 'values'>;

const LIST_THE_VALUES = 'write it out, or list the chart with its values under `charts` in .synclint.yaml';

/** Collects the values of one release, weakest first, and what could not be seen of them. */
export class Inputs {
  readonly layers: ValuesLayer[] = [];
  readonly valueFiles: string[] = [];
  /** Every file that was read. */
  readonly files: string[] = [];
  readonly gaps: Gap[] = [];
  readonly failures: Failure[] = [];
  valuesUnseen = false;
  /** Something changes the objects after Helm has rendered them. */
  postRendered = false;
  readonly #repository: Repository;
  readonly #directories: readonly string[];

  constructor(repository: Repository, directories: readonly string[]) {
    this.#repository = repository;
    this.#directories = directories;
  }

  /** A missing file is a gap and not a fault, since an earlier step may write it. So is a template that `read` cannot build. */
  addFile(name: Field, read = (file: string) => this.#repository.documents(file, 'kubectl')): void {
    const file = this.#find(name.text() ?? '');
    if (!file) {
      this.unseen(name, `values file ${name.text()} ${name.unknown ? 'is not resolved' : 'is not in the repository'}`);
      return;
    }
    this.files.push(file);
    this.valueFiles.push(file);
    const documents = attempt(() => read(file));
    if (documents instanceof Failure && documents.kind === 'build') this.unseen(name, `${file} ${documents.message}`);
    else if (documents instanceof Failure) this.failures.push(documents);
    else if (documents[0]?.at('sops', 'mac').present) this.unseen(name, `values file ${file} is encrypted`);
    else for (const values of documents) this.addValues(values);
  }

  addValues(values: Field): void {
    if (isMapping(values.value)) this.layers.push({ kind: 'values', values });
  }

  addAssignment(kind: SetFlag, assignment: Field): void {
    const key = keyOf(assignment);
    if (assignment.unknown && (!key || hasUnknownKeys(kind, assignment))) {
      this.unseen(assignment, `the keys of --${kind} are not resolved`);
      return;
    }
    this.layers.push({ kind, assignment });
    if (assignment.unknown) this.unresolved(assignment, `a value that --${kind} gives to ${key} is not resolved`);
  }

  /** `key=path`, as for `--set-file`. */
  addFileAssignment(assignment: Field): void {
    const key = keyOf(assignment);
    if (!key) {
      this.unseen(assignment, 'the key of --set-file is not resolved');
      return;
    }
    const path = (assignment.text() ?? '').slice(key.length + 1);
    const file = this.#find(path);
    if (file) this.files.push(file);
    const text = (file && this.#repository.textOf(file)) ?? unknownValue('…');
    // Unlike that of --set-literal, the key may have escapes, as in `configs.oidc\.config`.
    this.addAssignment('set-string', causedBy(assignment, `${key}=${escapedValue(text)}`));
  }

  /** A whole source of values is missing. */
  unseen(at: Field, reason: string): void {
    this.valuesUnseen = true;
    this.unresolved(at, reason);
  }

  unresolved(at: Field, reason: string): void {
    this.gaps.push({ reason, remedy: LIST_THE_VALUES, at: at.origin });
  }

  postRender(at: Field, what: string): void {
    this.postRendered = true;
    const remedy = 'pipe the final manifests into `synclint --deployer helm -`';
    this.gaps.push({ reason: `${what} is not applied`, remedy, at: at.origin });
  }

  #find(written: string): string | undefined {
    return pathsFor(written, this.#directories).find((path) => this.#repository.kind(path) === 'file');
  }
}

/** Whether an unknown value stands where a key belongs, as in `a=1,$MORE`. */
function hasUnknownKeys(kind: SetFlag, assignment: Field): boolean {
  const parsed = attempt(() => parseAssignments(kind, assignment));
  if (parsed instanceof Failure || parsed.some(({ path }) => path.some(isUnknown))) return true;
  return (
    kind !== 'set-literal' &&
    isOpaque(
      assignment
        .text()
        ?.split(/(?<!\\),/)
        .at(-1),
    )
  );
}

function keyOf(assignment: Field): string | undefined {
  const [key = '', ...value] = (assignment.text() ?? '').split('=');
  return value.length && !isUnknown(key) && !key.startsWith('{') ? key : undefined;
}
