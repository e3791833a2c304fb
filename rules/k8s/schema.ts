import {
  applierOf,
  choicesOf,
  defineRule,
  demandOf,
  describeValue,
  dotted,
  type Examined,
  examinedIn,
  type Field,
  type Fix,
  fileOf,
  isExcused,
  isMapping,
  isOpenChart,
  loadExpressionFaults,
  mayDestroy,
  nearest,
  onlySlipOf,
  type Report,
  type SchemaFault,
  verdictOn,
} from '../../src/analysis/index.ts';

const effect = 'the API server refuses the {{kind}}{{#if unsure}}, if it has the schema of {{source}}{{/if}}';
const problem = '{{key}} of {{object}} must {{demand}}{{#if value}}, not {{value}}{{/if}}';

const messages = {
  value: { problem, effect, fix: '{{#if meant}}write {{meant}}{{/if}}' },
  unquoted: { problem, effect, fix: 'put it in quotes{{#if templated}}, or pipe it to quote{{/if}}' },
  quoted: { problem, effect, fix: 'write it without quotes' },
  unlisted: { problem, effect, fix: 'make it an item of a list, with a dash before it' },
  unencoded: { problem, effect, fix: 'encode it{{#if secret}}, or move it to stringData{{/if}}' },
  labelsDropped: {
    problem,
    effect: 'Flux applies the {{kind}} without any of its own labels',
    fix: 'put it in quotes',
  },
  missing: { problem: '{{object}} has no {{key}}, which is required', effect, fix: 'add it' },
  repeated: {
    problem: '{{holder}} of {{object}} has {{identity}} twice',
    effect:
      '{{#if always}}the API server refuses the {{kind}}{{else if clientSide}}{{applier}} lets it pass, but server-side apply would not{{else}}the API server refuses the {{kind}} from {{applier}}{{/if}}',
    fix: 'keep one of them',
  },
  rule: { problem: '{{#if key}}{{key}} of {{/if}}{{object}} breaks a rule of its schema: {{rule}}', effect },
};

type Wording = Pick<Report<keyof typeof messages>, 'message' | 'data' | 'fix'> & Partial<Report<keyof typeof messages>>;

export default defineRule({
  id: 'k8s/schema',
  level: 'error',
  messages,
  async load(world) {
    if (!examinedIn(world).some(({ pending }) => pending.length)) return () => [];
    return loadExpressionFaults();
  },
  objects: examinedIn,
  *checkObject(examined, _world, expressionFaults) {
    const { faults, unknownFields, pending, definition } = examined;
    const isSound = !faults.length && !unknownFields.length;
    const late = pending
      .flatMap((check) => expressionFaults(check, isSound, definition.release))
      .filter((fault) => !isExcused(examined, definition, fault));
    for (const fault of [...faults, ...late]) if (fault.is !== 'otherRelease') yield reportOn(examined, fault);
  },
});

function reportOn(examined: Examined, fault: SchemaFault): Report<keyof typeof messages> {
  const { object, definition, unit } = examined;
  const field = object.at(...fault.path);
  const wording = wordingFor(examined, fault, field);
  // A chart's user is expected to give what its defaults leave empty, and may have a value that adds what they omit.
  const awaitsValue = unit && isOpenChart(unit) && (!field.present || field.value === '');
  return {
    ...verdictOn(examined, true),
    at: typeof field.value === 'object' && field.value ? field.keyOrigin : field,
    subject: field,
    ...wording,
    ...(awaitsValue && { level: field.value === undefined ? 'warning' : 'note' }),
    data: {
      kind: object.kind,
      object: object.shortTitle,
      key: dotted(fault.path),
      demand: demandOf(fault),
      // The value of a Secret is not for a report.
      value: fault.is === 'limit' || object.is('', 'Secret') ? undefined : describeValue(field.value),
      source: definition.standing === 'foreign' ? 'another cluster' : definition.source,
      unsure: definition.standing === 'foreign',
      ...wording.data,
    },
  };
}

function wordingFor(examined: Examined, fault: SchemaFault, field: Field): Wording {
  switch (fault.is) {
    case 'missing':
      return { message: 'missing' };
    case 'rule':
      return { message: 'rule', data: { rule: fault.message } };
    case 'repeated':
      return repeated(examined, fault, field);
    case 'enum':
      return unlistedChoice(examined, fault, field);
    case 'type':
      return wrongType(examined, fault, field);
    default:
      if (fault.schema.format === 'byte')
        return { message: 'unencoded', data: { secret: examined.object.is('', 'Secret') } };
      return {
        message: 'value',
        data: { meant: fault.schema.format === 'quantity' ? quantityMeantBy(field) : undefined },
      };
  }
}

const setting = (field: Field, to: unknown, safe = true): Fix => ({ safe, edits: [{ set: field, to }] });

function wrongType(examined: Examined, { path, value, schema }: SchemaFault, field: Field): Wording {
  const { types } = schema;
  if (typeof value !== 'object' && types.includes('string')) {
    const fix: Fix = { safe: true, edits: [{ quote: field }] };
    const isOwnLabel = path.length === 3 && dotted(path.slice(0, 2)) === 'metadata.labels';
    if (isOwnLabel && applierOf(examined).name === 'Flux') return { message: 'labelsDropped', fix, blocks: undefined };
    return { message: 'unquoted', data: { templated: field.origin.kind === 'template' }, fix };
  }
  const quoted = types.includes('boolean') ? /^(?:true|false)$/ : /^-?(?:0|[1-9]\d{0,14})$/;
  if (typeof value === 'string' && quoted.test(value) && !types.includes('array') && !types.includes('object'))
    return { message: 'quoted', fix: setting(field, JSON.parse(value)) };
  const isItem = schema.items?.types.includes(isMapping(value) ? 'object' : 'string');
  return { message: isItem ? 'unlisted' : 'value' };
}

function unlistedChoice(examined: Examined, { value, schema }: SchemaFault, field: Field): Wording {
  const meant = nearest(String(value), choicesOf(schema));
  // A later release may have more choices.
  if (!meant && examined.definition.standing === 'dated')
    return { message: 'value', ...verdictOn(examined, false), data: { unsure: true } };
  if (!meant) return { message: 'value', data: { meant } };
  const isSafe = onlySlipOf(String(value), choicesOf(schema)) === meant && !mayDestroy(meant);
  return { message: 'value', data: { meant }, fix: setting(field, meant, isSafe) };
}

/** `20GB`, `512mi` or `1 GiB`. */
function quantityMeantBy(field: Field): string | undefined {
  const [, amount, prefix] = /^([\d.]+) ?([kmgt])(?:i|b|ib)$/i.exec(field.string() ?? '') ?? [];
  return prefix && `${amount}${prefix.toUpperCase()}i`;
}

/** A CRD's list keys are validated. Those of a built-in kind matter only to server-side apply. */
function repeated(examined: Examined, fault: Extract<SchemaFault, { is: 'repeated' }>, item: Field): Wording {
  const { object, definition } = examined;
  const { isServerSide, name } = applierOf(examined);
  const keys = fault.schema.listKeys.filter((key) => item.at(key).present);
  const subject = item.at(...keys.slice(0, 1));
  const holder = dotted(fault.path.slice(0, -1));
  const always = !definition.isBuiltIn;
  const clientSide = !always && isServerSide === false;
  return {
    message: 'repeated',
    ...verdictOn(examined, always || isServerSide === true),
    ...(clientSide && { level: 'note' }),
    data: {
      holder,
      identity: keys.map((key) => `${key} ${item.at(key).text()}`).join(' with ') || (item.text() ?? 'one item'),
      applier: name,
      always,
      clientSide,
    },
    at: subject,
    subject,
    related: [{ at: object.at(...fault.first, ...keys.slice(0, 1)), label: 'the first' }],
    // One loop of a template may repeat a whole list.
    cause: item.origin.kind === 'template' ? { key: `${fileOf(item.origin)} ${holder}` } : undefined,
  };
}
