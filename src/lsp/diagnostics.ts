/** Findings, gaps and faults of the settings, as the protocol's diagnostics. */
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { SettingsError } from '../host/errors.ts';
import type { Level } from '../model/level.ts';
import type { Finding, ReportedGap, Result } from '../model/result.ts';
import { inert } from '../report/escape.ts';
import { pageUrlOf } from '../report/links.ts';
import { notesOf } from '../report/words.ts';
import { type Places, rangeOf, type Uris } from './places.ts';

export interface PlacedDiagnostic {
  readonly uri: string;
  readonly diagnostic: Diagnostic;
}

const source = 'synclint';

const SEVERITIES: Readonly<Record<Level, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

/** `docs` is the URL of the directory that holds the rules' pages. */
export function ofFinding(
  finding: Finding,
  result: Result,
  places: Places,
  docs: string | undefined,
): PlacedDiagnostic {
  const { uri, range } = places.ofReported(finding.location);
  const href = pageUrlOf(finding.rule, result, docs);
  const diagnostic = {
    range,
    severity: SEVERITIES[finding.level],
    source,
    code: finding.rule,
    ...(href && { codeDescription: { href } }),
    message: [finding.message, ...notesOf(finding)].map(inert).join('\n'),
    relatedInformation: finding.related.map((other) => ({
      location: places.ofReported(other),
      message: inert(other.label),
    })),
    data: { fingerprint: finding.fingerprint },
  };
  return { uri, diagnostic };
}

export const wordsOfGap = ({ reason, remedy }: ReportedGap): string =>
  `not seen: ${inert(reason)}\nto close this gap: ${inert(remedy)}`;

export function ofGap(gap: ReportedGap, uris: Uris): PlacedDiagnostic {
  const { file, line = 1 } = gap;
  const message = wordsOfGap(gap);
  const diagnostic = { range: wholeLine(line), severity: DiagnosticSeverity.Hint, source, code: 'gap', message };
  return { uri: uris.of(file), diagnostic };
}

export function ofSettingsError({ line, reason }: SettingsError, uri: string): PlacedDiagnostic {
  const message = `${inert(reason)}\nnothing is checked until this is mended and saved`;
  return { uri, diagnostic: { range: wholeLine(line), severity: DiagnosticSeverity.Error, source, message } };
}

const wholeLine = (line: number) => rangeOf([line - 1, 0], [line, 0]);
