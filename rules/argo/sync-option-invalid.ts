import {
  type ArgoUnit,
  applicationOption,
  applyMethodOf,
  defineRule,
  type Edit,
  type Field,
  isJob,
  isTracked,
  isUnknown,
  itemsOf,
  type KubeObject,
  type OptionPlace,
  objectOption,
  optionInForce,
  type Report,
  SYNC_OPTIONS,
  type SyncOption,
  unitsOf,
} from '../../src/analysis/index.ts';
import { type OptionFault, optionFault } from './sync-option-invalid/option-faults.ts';

const DROPPED = 'Argo CD compares options as whole strings, and drops the rest without a message';
const PLACES = { application: "an Application's syncOptions", object: "an object's sync-options annotation" };

export default defineRule({
  id: 'argo/sync-option-invalid',
  level: 'warning',
  messages: {
    misspelt: { problem: '"{{item}}" is not a sync option, but {{meant}} is', effect: DROPPED, fix: 'write {{meant}}' },
    unknown: { problem: '"{{item}}" is not a sync option', effect: DROPPED, fix: 'remove it' },
    list: {
      problem: '"{{item}}" holds several sync options in one item',
      effect: DROPPED,
      fix: '{{#if onObject}}separate them with commas{{else}}give each its own item of the list{{/if}}',
    },
    misplaced: { problem: '{{meant}} has no effect in {{here}}', fix: 'move it to {{there}}' },
    'too-new': {
      problem: '{{meant}} is read in {{here}} only from Argo CD {{since}}, and this is {{version}}',
      fix: 'upgrade Argo CD{{#unless onObject}}, or annotate the objects that need it{{/unless}}',
    },
    forcedServerSide: {
      problem: '{{object}} has Force=true, which server-side apply does not accept',
      effect: 'kubectl refuses the apply, so the sync fails',
      fix: 'add Replace=true beside it, or ServerSideApply=false',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit) {
    for (const field of unit.syncOptions) yield* inApplication(unit, field);
    for (const object of unit.objects) {
      const annotation = object.annotation(SYNC_OPTIONS);
      if (annotation.present) yield* inAnnotation(unit, object, annotation);
    }
  },
});

type Fault = Report<OptionFault['is'] | 'forcedServerSide'>;

function* inApplication(unit: ArgoUnit, field: Field): Generator<Fault> {
  const item = field.string() ?? '';
  const fault = item && !field.unknown ? optionFault(item, 'application', unit) : undefined;
  if (!fault || (fault.meant && isInForceAnyway(unit, fault.meant))) return;
  const report = describe(unit, item, fault, 'application', (to) => ({ set: field, to }));
  const level = fault.meant === 'Force=true' && unforcedJobs(unit).length ? 'warning' : report.level;
  yield { ...report, level, at: field, subject: field, unit, object: unit.declaration };
}

const unforcedJobs = (unit: ArgoUnit): KubeObject[] =>
  unit.objects.filter((object) => isJob(object) && isTracked(object) && !objectOption(unit, object, 'Force=true'));

function isInForceAnyway(unit: ArgoUnit, option: SyncOption): boolean {
  if (applicationOption(unit, option)) return true;
  if (option === 'Force=true' && unforcedJobs(unit).length) return false;
  return unit.objects.some((object) => objectOption(unit, object, option));
}

function* inAnnotation(unit: ArgoUnit, object: KubeObject, annotation: Field): Generator<Fault> {
  for (const item of itemsOf(annotation)) {
    const fault = isUnknown(item) ? undefined : optionFault(item, 'object', unit);
    if (!fault || (fault.meant && optionInForce(unit, object, fault.meant))) continue;
    const at = annotation.within(item);
    yield { ...describe(unit, item, fault, 'object', (text) => ({ replace: at, text })), at, unit, object };
  }
  if (objectOption(unit, object, 'Force=true') && applyMethodOf(unit, object) === 'server-side') {
    yield {
      message: 'forcedServerSide',
      data: { object: object.shortTitle },
      at: annotation.within('Force=true'),
      unit,
      object,
      related: [{ at: optionInForce(unit, object, 'ServerSideApply=true'), label: 'server-side apply' }],
    };
  }
}

function describe(
  { version }: ArgoUnit,
  item: string,
  fault: OptionFault,
  place: OptionPlace,
  write: (text: string) => Edit,
): Omit<Fault, 'at'> {
  const onObject = place === 'object';
  const meansToProtect = /^(prune|delete)=(?!true$)/i.test(item.replace(/\s/g, ''));
  const isSafe = fault.is === 'misspelt' && fault.isOnly && !/^(Replace|Force|Prune)=/.test(fault.meant);
  return {
    message: fault.is,
    data: {
      item,
      meant: fault.meant,
      onObject,
      here: PLACES[place],
      there: PLACES[onObject ? 'application' : 'object'],
      since: fault.is === 'too-new' ? fault.since : undefined,
      version: version.number,
    },
    level: fault.is === 'misspelt' || fault.is === 'list' || meansToProtect ? 'warning' : 'note',
    related: [{ at: fault.is === 'too-new' ? version.shownAt : undefined, label: `Argo CD ${version.number}` }],
    fix: fault.is === 'misspelt' ? { safe: isSafe, edits: [write(fault.meant)] } : undefined,
  };
}
