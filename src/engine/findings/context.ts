import type { JudgedReport } from '../judge.ts';
import type { Locator } from '../locator.ts';
import type { Project } from '../project.ts';
import type { LineMask } from '../secrets/lines.ts';

/** What the steps from a report to a finding share, for one revision. */
export interface Context {
  readonly project: Project;
  readonly locator: Locator;
  readonly lineMask: LineMask;
  /** Hides the values of Secrets in any text. */
  maskValues(text: string): string;
  /** Records that `task` threw. The finding is still reported, without the part that failed. */
  recordError(error: unknown, report: JudgedReport, task: string): void;
}
