import {
  ANNOTATIONS_LIMIT,
  addItem,
  applicationsOf,
  applyMethodOf,
  defineRule,
  oversizeOnApply,
  SYNC_OPTIONS,
} from '../../src/analysis/index.ts';

export default defineRule({
  id: 'argo/apply-too-large',
  level: 'error',
  messages: {
    tooLarge: {
      problem: '{{object}} needs {{size}} bytes of annotations for a client-side apply, and the limit is {{limit}}',
      effect: 'the copy in last-applied-configuration is refused as too long, so the sync fails',
      fix: 'add the sync option ServerSideApply=true to the object or the Application',
    },
  },
  units: applicationsOf,
  *checkUnit(unit) {
    if (unit.syncOptions.some((option) => option.unknown)) return;
    for (const object of unit.objects) {
      if (applyMethodOf(unit, object) !== 'client-side') continue;
      const size = oversizeOnApply(object);
      const options = object.annotation(SYNC_OPTIONS);
      if (!size || options.unknown || unit.treatment(object).role === 'skipped') continue;
      yield {
        message: 'tooLarge',
        data: { object: object.shortTitle, size, limit: ANNOTATIONS_LIMIT },
        at: object.at('metadata', 'name'),
        unit,
        object,
        related: [{ at: unit.declaredAt, label: 'applied client-side by this Application' }],
        fix: object.provenance.generated
          ? undefined
          : { safe: false, edits: [addItem(options, 'ServerSideApply=true')] },
      };
    }
  },
});
