import { isYamlFile } from '../../base/path.ts';
import { isTemplate } from '../../editor/is-template.ts';
import type { Finding, Result } from '../../model/result.ts';
import type { Snapshot } from '../snapshot.ts';

export interface Typing {
  /** The text of each open file, by its path in the tree. */
  readonly open: ReadonlyMap<string, string>;
  readonly saved: Snapshot;
  /** With the unsaved text. */
  readonly snapshot: Snapshot;
}

/**
 * While a file does not parse, what it deploys or supplies seems to be gone, and other files may draw findings for
 * that. This holds those back, so that a half-typed line is one finding.
 */
export class HalfTyped {
  /** For each open file, its last text that could be read. */
  #readable = new Map<string, string>();
  /** The text of those that did not parse in the last lint. */
  #broken = new Map<string, string | undefined>();
  /** The fingerprints that were let through last time, and so have another cause. */
  #passed = new Set<string>();

  /** Keeps the findings in half-typed files, and those that their last readable text draws too. */
  async withoutCascade(
    result: Result,
    { open, saved, snapshot }: Typing,
    lint: (snapshot: Snapshot) => Promise<Result>,
  ): Promise<Result> {
    const broken = [...open.keys()].filter((file) => isBroken(file, snapshot, result));
    const lastReadable = broken.map(
      (file) => [file, this.#readable.get(file) ?? saved.repository.textOf(file) ?? ''] as const,
    );
    const isAmong = (known: ReadonlySet<string>) => (finding: Finding) =>
      broken.some((file) => isIn(file, finding, snapshot)) || fingerprintsOf([finding]).some((id) => known.has(id));
    let { findings } = result;
    if (broken.length && !findings.every(isAmong(this.#passed))) {
      const before = await lint(withTexts(snapshot, lastReadable));
      findings = findings.filter(isAmong(new Set(fingerprintsOf(before.findings))));
    }
    this.#readable = new Map([...open, ...lastReadable]);
    this.#broken = new Map(broken.map((file) => [file, open.get(file)]));
    this.#passed = new Set(fingerprintsOf(findings));
    return { ...result, findings };
  }

  /** The snapshot in which to answer questions about `file`. Other half-typed files have their last readable text. */
  readableAround(file: string, { open, snapshot }: Typing): Snapshot {
    const others = [...this.#broken].filter(([other, text]) => other !== file && open.get(other) === text);
    return others.length
      ? withTexts(
          snapshot,
          others.map(([other]) => [other, this.#readable.get(other) ?? '']),
        )
      : snapshot;
  }
}

const withTexts = (snapshot: Snapshot, texts: readonly (readonly [file: string, text: string])[]): Snapshot =>
  snapshot.with(new Map(texts.map(([file, text]) => [file, Buffer.from(text)])));

const fingerprintsOf = (findings: readonly Finding[]): string[] =>
  findings.flatMap((finding) => finding.members ?? finding).map(({ fingerprint }) => fingerprint);

const isIn = (file: string, { location }: Finding, { project }: Snapshot) => location.file === project.shownPath(file);

function isBroken(file: string, snapshot: Snapshot, { findings }: Result): boolean {
  const has = (rule: string) => findings.some((finding) => finding.rule === rule && isIn(file, finding, snapshot));
  // A template is no YAML until it is rendered, so only the lint can tell.
  if (isTemplate(snapshot.repository, file)) return has('input/build-failed') || has('input/unreadable');
  return has('input/unreadable') || (isYamlFile(file) && !snapshot.repository.documentsOf(file));
}
