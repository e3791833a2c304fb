import {
  type Alert,
  alertsIn,
  assessesHealth,
  atLeast,
  candidatesFor,
  defineRule,
  type Field,
  type FluxUnit,
  findAll,
  getOrMake,
  installationOf,
  loadAlertPatterns,
  mayWatchUnseen,
  NOTIFICATION_GROUP,
  type Pattern,
  type Report,
  unitNamed,
  watches,
} from '../../src/analysis/index.ts';
import { isEventReason } from './alert-filter/event-reasons.ts';

const PASSED = 'Health check passed';
const FAILED = 'Health check failed';
const FINISHED = 'Reconciliation finished';
const CHAT_PROVIDERS = ['slack', 'msteams', 'discord'];

const effect =
  '{{#if mute}}the Alert sends nothing{{else if includes}}the Alert sends nothing for this pattern{{else}}this pattern hides nothing{{/if}}';

const messages = {
  invalid: {
    problem: 'Go cannot compile this pattern: {{error}}',
    effect,
    fix: 'write RE2 syntax: .* for any text, and no look-around or back-references',
  },
  reason: {
    problem: "patterns are matched against an event's message, which never holds a reason such as {{phrase}}",
    effect,
    fix: 'match the text of the message, such as {{#if includes}}"^Health check passed" with wait: true{{else}}"^Dependencies do not meet"{{/if}}, or use eventSeverity: error',
  },
  excludesAll: {
    problem: 'this exclusion matches every message{{#unless mute}} of one line{{/unless}}',
    effect: 'the Alert sends {{#unless mute}}next to {{/unless}}nothing, since exclusions beat inclusions',
    fix: 'remove it; an inclusionList already drops whatever it does not match',
  },
  capital: {
    problem: 'since Flux 2.2 the message is "health check failed", in lower case',
    effect,
    fix: 'start the pattern with (?i)',
  },
  severity: {
    problem: '"{{phrase}}" is an info event, and this Alert takes only errors',
    effect,
    fix: 'set eventSeverity: info',
  },
  noHealthCheck: {
    problem:
      '"Health check passed" comes only from a Kustomization with wait or healthChecks, and this Alert watches none',
    effect,
    fix: 'watch a Kustomization that has wait: true',
  },
  dropped: {
    problem: 'a {{provider}} Provider drops "Reconciliation finished", which is meant for commit statuses',
    effect,
    fix: 'match "^Health check passed" with wait: true, or use a generic Provider',
  },
  notResent: {
    problem: '"Health check passed" is not sent when only a variable of {{name}} changes',
    effect: 'once the Kustomization is healthy, Flux sends it again only for a new revision that changed an object',
    fix: 'keep the variables in the same source, or also match "configured"',
  },
};

type Cause = Pick<Report<keyof typeof messages>, 'message' | 'data' | 'related'>;
type Read = (source: string) => Pattern;

export default defineRule({
  id: 'flux/alert-filter',
  level: 'warning',
  messages,
  async load(world): Promise<Read | undefined> {
    const hasPatterns = (alert: Alert) =>
      patternsOf(alert, 'inclusionList').length + patternsOf(alert, 'exclusionList').length > 0;
    if (!alertsIn(world).some(hasPatterns)) return undefined;
    const readPattern = await loadAlertPatterns();
    const patterns = new Map<string, Pattern>();
    return (source) => getOrMake(patterns, source, () => readPattern(source));
  },
  objects: alertsIn,
  *checkObject(alert, _world, read) {
    if (!read) return;
    const common = (at: Field) => ({ at, subject: at, unit: alert.unit, object: alert.object });
    for (const report of [...inclusionFaults(alert, read), ...exclusionFaults(alert, read)])
      yield { ...report, ...common(report.at) };
  },
});

type Fault = Report<keyof typeof messages> & { readonly at: Field };

const patternsOf = ({ object }: Alert, list: 'inclusionList' | 'exclusionList'): Field[] =>
  object.at('spec', list).items();

function readKnown(field: Field, read: Read): Pattern | undefined {
  const source = field.text();
  return source === undefined || field.unknown ? undefined : read(source);
}

function* inclusionFaults(alert: Alert, read: Read): Generator<Fault> {
  const judged = patternsOf(alert, 'inclusionList').map((at) => {
    const pattern = readKnown(at, read);
    return { at, pattern, cause: pattern && whyDead(alert, pattern, true) };
  });
  const mute = judged.every(({ cause }) => cause);
  for (const { at, pattern, cause } of judged) {
    if (cause)
      yield {
        ...cause,
        at,
        data: { ...cause.data, mute, includes: true },
      };
    else if (pattern?.phrases.some((phrase) => starts(phrase, PASSED, pattern))) yield* notResent(alert, at);
  }
}

function* exclusionFaults(alert: Alert, read: Read): Generator<Fault> {
  for (const at of patternsOf(alert, 'exclusionList')) {
    const pattern = readKnown(at, read);
    if (!pattern) continue;
    const mute = pattern.matchesAll === 'messages';
    const cause = pattern.matchesAll ? { message: 'excludesAll' as const, data: {} } : whyDead(alert, pattern, false);
    if (cause)
      yield {
        ...cause,
        at,
        data: { ...cause.data, mute, includes: false },
      };
  }
}

/** A pattern is dead only if each of its alternatives is. */
function whyDead(alert: Alert, pattern: Pattern, includes: boolean): Cause | undefined {
  if (pattern.error) return { message: 'invalid', data: { error: pattern.error } };
  const causes = pattern.phrases.map(
    (phrase) => whyUnwritten(alert, phrase, pattern) ?? (includes ? whyUnsent(alert, phrase, pattern) : undefined),
  );
  return causes.includes(undefined) ? undefined : causes[0];
}

const starts = (phrase: string, message: string, { ignoresCase }: Pattern): boolean =>
  ignoresCase ? phrase.toLowerCase().startsWith(message.toLowerCase()) : phrase.startsWith(message);

/** Explains a phrase that occurs in no message of Flux. */
function whyUnwritten({ cluster }: Alert, phrase: string, { ignoresCase }: Pattern): Cause | undefined {
  if (isEventReason(phrase, ignoresCase)) return { message: 'reason', data: { phrase } };
  const outdated = !ignoresCase && phrase.includes(FAILED) && atLeast(installationOf(cluster).version, '2.2');
  return outdated ? { message: 'capital' } : undefined;
}

/** Explains a phrase whose message exists, but never reaches this Alert's Provider. */
function whyUnsent(alert: Alert, phrase: string, pattern: Pattern): Cause | undefined {
  const message = [PASSED, FINISHED].find((known) => starts(phrase, known, pattern));
  if (!message) return undefined;
  const severity = alert.object.at('spec', 'eventSeverity');
  if (severity.value === 'error')
    return { message: 'severity', data: { phrase: message }, related: [{ at: severity, label: 'only errors pass' }] };
  if (message === FINISHED) return droppedByProvider(alert);
  const { units, complete } = watchedKustomizations(alert);
  if (!complete || units.some(assessesHealth)) return undefined;
  return {
    message: 'noHealthCheck',
    related: units.slice(0, 3).map((unit) => ({ at: unit.declaredAt, label: `${unit.name} awaits nothing` })),
  };
}

function droppedByProvider({ object, cluster, sources }: Alert): Cause | undefined {
  if (!sources.every(({ kind }) => kind === 'Kustomization')) return undefined;
  const name = object.at('spec', 'providerRef', 'name').text() ?? '';
  const types = findAll(cluster, {
    group: NOTIFICATION_GROUP,
    kind: 'Provider',
    namespace: object.namespace,
    name,
  }).map((found) => found.object.at('spec', 'type'));
  const [type] = types;
  if (!type || !types.every((each) => CHAT_PROVIDERS.includes(each.string() ?? ''))) return undefined;
  return { message: 'dropped', data: { provider: type.string() }, related: [{ at: type, label: 'the Provider' }] };
}

/** `complete` is false when a source may watch one that is not in view. */
function watchedKustomizations(alert: Alert): { units: FluxUnit[]; complete: boolean } {
  const sources = alert.sources.filter(({ kind }) => kind === 'Kustomization');
  const watched = sources.map((source) => {
    const objects = candidatesFor(alert, source).filter((object) => watches(source, object));
    return { objects, isAll: source.name === '*' ? !mayWatchUnseen(alert, source) : objects.length > 0 };
  });
  const found = watched.flatMap(({ objects }) => objects.map((object) => unitNamed(alert.cluster, object)));
  const units = found.filter((unit) => unit?.deployer === 'flux');
  // If the Alert's sources match nothing at all, they are at fault and the pattern is not.
  const accounted = units.length === found.length && (units.length > 0 || sources.length === 0);
  return { units, complete: accounted && watched.every(({ isAll }) => isAll) };
}

function* notResent(alert: Alert, at: Field): Generator<Fault> {
  const variablesOf = (unit: FluxUnit) => unit.spec.at('postBuild', 'substituteFrom');
  const unit = watchedKustomizations(alert).units.find(
    (each) => assessesHealth(each) && variablesOf(each).items().length > 0,
  );
  if (!unit) return;
  const related = [{ at: variablesOf(unit).keyOrigin, label: 'a change to these is no new revision' }];
  yield { message: 'notResent', level: 'note', data: { name: unit.name }, at, related };
}
