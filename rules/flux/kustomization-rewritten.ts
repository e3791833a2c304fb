import { defineRule, isMapping, onlySlipOf, respelling, unitsOf } from '../../src/analysis/index.ts';

/** The build is deployed without the field, and any other may rename, replace or remove what is running. */
const ONLY_ADD = ['apiVersion', 'kind', 'resources', 'commonAnnotations'];

export default defineRule({
  id: 'flux/kustomization-rewritten',
  level: 'warning',
  messages: {
    dropped: {
      problem: 'kustomize knows no field {{key}}, and Flux drops it',
      effect: 'the build succeeds without it, though `kustomize build` fails',
      fix: '{{#if meant}}did you mean {{meant}}?{{else}}move it to where it belongs, or remove it{{/if}}',
    },
    respelt: {
      problem: 'Flux turns {{key}}: {{written}} into {{read}}',
      effect: 'the objects get that value in place of the one that is written',
      fix: 'write "{{written}}"',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    for (const loss of unit.losses ?? []) {
      const { at, key } = loss;
      const related = [{ at: unit.spec.at('path'), label: `the path of ${unit.label}` }];
      if (loss.is === 'respelt') {
        const data = { key, written: loss.written, read: loss.read };
        yield { message: 'respelt', data, at, unit, related, fix: { safe: false, edits: [{ quote: at }] } };
        continue;
      }
      // `x-` is the usual mark of a key that only holds anchors.
      const isEmpty =
        !at.present || ((isMapping(at.value) || Array.isArray(at.value)) && !Object.keys(at.value).length);
      const level = isEmpty || /^(?:x-|[._$])/.test(key) ? 'note' : 'warning';
      const meant = loss.meant && onlySlipOf(key, [loss.meant]);
      const fix = level === 'note' ? undefined : respelling(at.keyOrigin, key, meant, ONLY_ADD.includes(meant ?? ''));
      yield { message: 'dropped', data: { key, meant: loss.meant }, at: at.keyOrigin, level, unit, related, fix };
    }
  },
});
