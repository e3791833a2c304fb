import {
  applicationsOf,
  defineRule,
  type FaultyEntry,
  faultyEntriesOf,
  fieldAtPointer,
  type IgnoreFault,
  type KubeObject,
  type Report,
} from '../../src/analysis/index.ts';

const EFFECT = 'Argo CD skips it without a message, so the field stays OutOfSync or is healed back';

export default defineRule({
  id: 'argo/ignore-differences-unused',
  level: 'warning',
  messages: {
    group: {
      problem:
        '{{kind}} is in {{#if meant}}the group {{meant}}{{else}}the core group{{/if}}, but this ignoreDifferences entry ' +
        '{{#if written}}names {{written}}{{else}}has no group, which means the core group{{/if}}',
      effect: EFFECT,
      fix: 'write group: {{#if meant}}{{meant}}{{else}}""{{/if}}',
    },
    literal: {
      problem: 'the {{key}} of an ignoreDifferences entry is not a glob, so "{{written}}" matches nothing',
      effect: EFFECT,
      fix: 'leave {{key}} out to match any, or write an entry for each',
    },
    pointer: {
      problem: 'the JSON pointer {{written}} {{#if rooted}}has a / inside a key{{else}}does not start with /{{/if}}',
      effect: EFFECT,
      fix: 'write {{meant}}',
    },
  },
  units: applicationsOf,
  *checkUnit(unit) {
    for (const entry of faultyEntriesOf(unit)) {
      for (const fault of entry.faults) {
        const object = entry.objects.find((candidate) => wouldMatch(entry, fault, candidate));
        yield {
          ...describe(entry, fault),
          level: object ? 'warning' : 'note',
          subject: fault.field,
          unit,
          object: unit.declaration,
          related: [{ at: object?.at('metadata', 'name'), label: 'it was meant for this' }],
        };
      }
    }
  },
});

function describe({ mended }: FaultyEntry, fault: IgnoreFault): Report<'group' | 'literal' | 'pointer'> {
  const { field } = fault;
  const written = field.text() ?? '';
  if (!('meant' in fault)) return { message: 'literal', data: { key: fault.is, written }, at: field };
  const { meant } = fault;
  return {
    message: fault.is,
    data: { kind: mended.kind, written, meant, rooted: written.startsWith('/') },
    at: field.value === undefined ? mended.content.at('kind') : field,
    fix: { safe: true, edits: [{ set: field, to: meant }] },
  };
}

/**
 * Whether the corrected entry would match a field. Only JSON pointers are evaluated; other kinds are taken to match.
 */
function wouldMatch({ mended: { content } }: FaultyEntry, fault: IgnoreFault, object: KubeObject): boolean {
  const leadsToField = (pointer: string) => fieldAtPointer(object, pointer).value !== undefined;
  if (fault.is === 'pointer') return leadsToField(fault.meant);
  const itemsAt = (key: string) => content.at(key).items();
  return (
    itemsAt('jsonPointers').some((pointer) => leadsToField(pointer.text() ?? '')) ||
    itemsAt('jqPathExpressions').length + itemsAt('managedFieldsManagers').length > 0
  );
}
