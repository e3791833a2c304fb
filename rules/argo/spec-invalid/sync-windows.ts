/** The sync windows of AppProjects that Argo CD cannot parse, after `SyncWindows.active`. */

import { type Applied, type Field, isPlaceholder, parseDuration, scheduleFault } from '../../../src/analysis/index.ts';

interface WindowFault {
  readonly key: string;
  readonly field: Field;
  /** A clause that follows "it". */
  readonly reason: string;
}

const PARSERS: Record<string, (text: string) => string | undefined> = {
  // Unlike a CronJob's, this parser takes a time zone first and knows no shorthand.
  schedule: (text) =>
    text.startsWith('@') ? 'is a shorthand, which Argo CD lacks' : scheduleFault(text.replace(/^(CRON_)?TZ=\S+ /, '')),
  duration: (text) => (parseDuration(text) === undefined ? 'is not a duration' : undefined),
};

export function* windowFaults(project: Applied): Generator<WindowFault> {
  for (const window of project.object.at('spec', 'syncWindows').items()) {
    for (const [key, faultOf] of Object.entries(PARSERS)) {
      const field = window.at(key);
      const text = field.string();
      const reason = text && !field.unknown && !isPlaceholder(project, text) && faultOf(text);
      if (reason) yield { key, field, reason };
    }
  }
}
