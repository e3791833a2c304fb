/** What `synclint init` says. It may be the first thing that a user reads, so it uses none of synclint's own words. */
import { groupBy } from '../base/collections.ts';
import type { Adoption, FileOutcome, FoundVersion, Survey } from '../model/init.ts';
import { levels } from '../model/level.ts';
import type { Result } from '../model/result.ts';
import { hang, painter } from './terminal.ts';
import { count, countOf, numeral, someOf } from './words.ts';

const TOOLS = { flux: 'Flux', argo: 'Argo CD', helm: 'Helm', kube: 'Kubernetes' };
const VERBS = {
  written: 'Wrote',
  extended: 'Added to',
  kept: 'Kept',
  left: 'Did not change',
  withheld: 'Did not write',
};
const LABEL_WIDTH = 12;

interface Screen {
  readonly color: boolean;
  readonly columns?: number | undefined;
}

export function initReport(survey: Survey, result: Result, adoption: Adoption, screen: Screen): string {
  const { files, tasks, hasRecorded = false } = adoption;
  const paint = painter(screen.color);
  const item = (lead: string, text: string) => hang(lead, text, screen.columns);
  const section = (title: string, lines: readonly string[]) => [paint('strong', title), ...lines, ''].join('\n');
  const changed = files.filter(({ is }) => is === 'written' || is === 'extended').map(({ file }) => file);
  const steps = [
    ...tasks,
    ...(files.some(({ is }) => is === 'left') ? ['Add the text below to its file.'] : []),
    ...(changed.length ? [`Commit ${changed.join(' ')}`] : []),
  ];
  const facts = [...factsOf(survey), ...unseenOf(result), ['Findings', findingsOf(result, hasRecorded)] as const];
  return [
    section(
      'This repository',
      facts.flatMap(([label, text]) => item(`  ${label}`.padEnd(LABEL_WIDTH + 2), text)),
    ),
    section(
      'Files',
      files.flatMap((outcome) => item('  - ', sentenceOf(outcome))),
    ),
    section(
      steps.length ? 'Next' : 'Nothing was changed.',
      steps.flatMap((step, index) => item(`  ${index + 1}. `, step)),
    ),
    // It is printed as it is to be pasted.
    ...files.flatMap((each) =>
      each.is === 'left' ? section(`For ${each.file}, ${each.place}:`, ['', each.text.trimEnd()]) : [],
    ),
  ].join('\n');
}

const sentenceOf = (outcome: FileOutcome): string =>
  `${VERBS[outcome.is]} ${outcome.file}: ${'purpose' in outcome ? outcome.purpose : outcome.reason}.`;

type Fact = readonly [label: string, text: string];

const some = (amount: number, noun: string, plural?: string) => (amount ? [count(amount, noun, plural)] : []);

const named = (names: readonly string[], what: string) =>
  names.length ? [`${numeral(names.length)} ${what} (${someOf(names)})`] : [];

function factsOf({ units, fluxClusters, argoClusters, ownCharts, remoteChartUses, versions }: Survey): Fact[] {
  const facts = {
    Flux: [...some(units.kustomizations, 'Kustomization'), ...some(units.helmReleases, 'HelmRelease')].join(' and '),
    'Argo CD': some(units.applications, 'Application').join(),
    Helm: units.releases ? `${count(units.releases, 'release')} in scripts, CI jobs, helmfiles or Terraform` : '',
    Other: some(units.other, 'chart or set of manifests', 'charts or sets of manifests').join(),
    Clusters: [...named(fluxClusters, 'for Flux'), ...named(argoClusters, 'for Argo CD')].join('; '),
    Charts: [
      ...named(ownCharts, 'here'),
      ...some(remoteChartUses, 'use of a remote chart', 'uses of remote charts'),
    ].join('; '),
    Versions: versionsOf(versions),
  };
  if (Object.values(units).some(Boolean)) return Object.entries(facts).filter(([, text]) => text);
  return [['Deploys', 'nothing yet: no Flux or Argo CD object, Helm release, chart or manifest was found']];
}

const versionsOf = (versions: readonly FoundVersion[]): string =>
  versions
    .map(({ tool, number, file }) => `${TOOLS[tool]} ${number} (${file ? `from ${file}` : 'assumed'})`)
    .join('; ');

function unseenOf({ summary }: Result): Fact[] {
  const { units, needFetch, fetchFailed, partlyChecked, notChecked } = summary;
  const share = (amount: number, text: string) =>
    amount ? [`${numeral(amount)} of the ${numeral(units)} ${text}`] : [];
  const sentences = [
    ...share(needFetch, 'cannot be checked without downloads, which "synclint --fetch" makes.'),
    ...share(fetchFailed, 'could not be downloaded; "synclint --fetch" says why.'),
    ...share(partlyChecked + notChecked, 'cannot be checked in full from here; "synclint --verbose" says why.'),
  ];
  return sentences.map((sentence, index) => [index ? '' : 'Not seen', sentence]);
}

function findingsOf(result: Result, hasRecorded: boolean): string {
  const { findings, summary } = result;
  const baselined = summary.baselined ? `, besides ${numeral(summary.baselined)} in the baseline` : '';
  if (!findings.length) return `none${baselined}`;
  const amounts = levels.flatMap((level) => some(countOf(result, level), level));
  const rules = [...groupBy(findings, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
  const command = ['synclint', hasRecorded && '--no-baseline', countOf(result, 'note') && '--verbose'].filter(Boolean);
  return `${amounts.join(', ')} (${someOf(rules.map(([rule]) => rule))})${baselined}. "${command.join(' ')}" lists them.`;
}
