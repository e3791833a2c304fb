import {
  appliedBy,
  defineRule,
  type Field,
  hasMarkers,
  type KubeObject,
  type Marker,
  markerFields,
  nearest,
  onlySlipOf,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

interface MarkerValues {
  readonly marker: Marker;
  readonly byDefault: string;
  readonly others: readonly string[];
  /** What Flux does when it ignores the value. */
  readonly outcome: string;
}

const MARKER_VALUES: readonly MarkerValues[] = [
  { marker: 'force', byDefault: 'disabled', others: ['enabled'], outcome: 'is not replaced when it cannot be updated' },
  { marker: 'prune', byDefault: 'enabled', others: ['disabled'], outcome: 'is pruned like any other' },
  { marker: 'reconcile', byDefault: 'enabled', others: ['disabled'], outcome: 'is applied like any other' },
  { marker: 'substitute', byDefault: 'enabled', others: ['disabled'], outcome: 'has its variables substituted' },
  {
    marker: 'ssa',
    byDefault: 'Override',
    others: ['IfNotPresent', 'Ignore', 'Merge'],
    outcome: 'is overwritten at each reconciliation',
  },
];

const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  enabled: ['true', 'yes', 'on', '1', 'enable'],
  disabled: ['false', 'no', 'off', '0', 'disable'],
};

export default defineRule({
  id: 'flux/annotation-value',
  level: 'warning',
  supersedes: ['flux/job-without-force'],
  messages: {
    ignored: {
      problem: 'Flux ignores the value "{{value}}" of kustomize.toolkit.fluxcd.io/{{marker}}',
      effect: '{{object}} {{outcome}}',
      fix: 'write {{wanted}}',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    for (const object of appliedBy(unit).filter(hasMarkers)) {
      for (const report of MARKER_VALUES.flatMap((values) => ignoredValues(object, values))) yield { ...report, unit };
    }
  },
});

function ignoredValues(object: KubeObject, values: MarkerValues): Report<'ignored'>[] {
  const { marker, byDefault, others, outcome } = values;
  return markerFields(object, marker).flatMap((field) => {
    const value = field.text();
    if (value === undefined || field.unknown || isUnderstood(field, values)) return [];
    const words = [byDefault, ...others];
    const certain = words.find((word) => means(value, word)) ?? onlySlipOf(value, words);
    const meant = certain ?? nearest(value, words);
    if (meant === byDefault) return [];
    return {
      message: 'ignored',
      data: { value, marker, outcome, object: `${object.kind} ${object.name}`, wanted: meant ?? others.join(' or ') },
      at: field,
      object,
      subject: field,
      // A working `force` deletes the object and creates it again.
      fix: meant
        ? { safe: certain !== undefined && marker !== 'force', edits: [{ set: field, to: meant }] }
        : undefined,
    };
  });
}

/** Flux ignores case in every marker but `substitute`. */
function isUnderstood(field: Field, { marker, others }: MarkerValues): boolean {
  const value = field.string() ?? '';
  return others.some((word) => (marker === 'substitute' ? word === value : word.toLowerCase() === value.toLowerCase()));
}

function means(value: string, word: string): boolean {
  const bare = value.toLowerCase().replace(/[\s_-]/g, '');
  return bare === word.toLowerCase() || (SYNONYMS[word]?.includes(bare) ?? false);
}
