import { contentOf } from './fixture.ts';

/** A finding of these rules means that a unit was not built, so other rules had nothing to judge. */
const BUILD_FAILURES = ['input/build-failed', 'input/unreadable', 'argo/source-missing'];

export const describeFinding = ({ level, rule, location, sourceLine, message }) =>
  `${level} ${rule} ${location.file}:${location.line} ${sourceLine.trim()} (${message})`;

/** Each way in which a JSON report differs from what a fixture of the rule asks for. */
export const differences = (fixture, ruleId, report) => [
  // A fixture lists each fault, also those that are folded into one finding.
  ...inFindings(
    fixture,
    ruleId,
    report.findings.flatMap((finding) => finding.members ?? finding),
  ),
  ...inDetails(
    fixture,
    report.findings.filter(({ rule }) => rule === ruleId).flatMap((finding) => [finding, ...(finding.members ?? [])]),
  ),
  ...inWhatWasBuilt(fixture, report),
];

function isAt(fixture, { file, text = '' }, location) {
  return location.file === file && (contentOf(fixture, file).split('\n')[location.line - 1] ?? '').includes(text);
}

function* inFindings(fixture, ruleId, findings) {
  const left = new Set(findings);
  for (const wanted of fixture.expected) {
    const found = [...left].find(
      ({ level, rule, location }) => level === wanted.level && rule === wanted.rule && isAt(fixture, wanted, location),
    );
    if (!left.delete(found)) yield `not met: ${wanted.line}`;
  }
  // Another rule's error may supersede the finding that the fixture is about, or stop a build.
  const needsExpect = ({ rule, level }) => rule === ruleId || level === 'error' || BUILD_FAILURES.includes(rule);
  const isRuledOut = ({ rule, level }) => fixture.absent.includes(rule) || (fixture.isClean && level !== 'note');
  for (const finding of findings) {
    if (isRuledOut(finding) || (left.has(finding) && needsExpect(finding)))
      yield `not expected: ${describeFinding(finding)}`;
  }
}

function* inDetails(fixture, findings) {
  const related = findings.flatMap((finding) => finding.related);
  for (const wanted of fixture.related) {
    if (!related.some((location) => isAt(fixture, wanted, location))) yield `not met: ${wanted.line}`;
  }
  const words = [
    ...findings.flatMap(({ message, effect, advice, blocks }) => [
      message,
      effect,
      advice,
      `blocks: ${blocks.join(', ')}`,
    ]),
    ...related.map(({ label }) => label),
  ].join('\n');
  for (const text of fixture.says) if (!words.includes(text)) yield `not met: says: ${text}`;
  for (const [line] of words.matchAll(/^.*(\[object Object\]|\bNaN\b|unkn0wn).*$/gm)) yield `garbled: ${line}`;
}

/** A rule says nothing about what was not built, so its silence counts only if the header admits each such part. */
function* inWhatWasBuilt(fixture, { gaps, internalErrors, summary }) {
  for (const error of internalErrors) yield `internal error: ${error}`;
  const reasons = gaps.map(({ reason }) => reason);
  for (const text of fixture.gaps) if (!reasons.some((reason) => reason.includes(text))) yield `not met: gap: ${text}`;
  for (const reason of reasons)
    if (!fixture.gaps.some((text) => reason.includes(text))) yield `not expected: gap: ${reason}`;
  if (fixture.buildsNothing && summary.objects) yield 'not met: nothing-built';
  if (!fixture.buildsNothing && !summary.objects) yield 'no object was built, and there is no nothing-built line';
}
