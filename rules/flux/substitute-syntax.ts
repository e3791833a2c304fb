import {
  blockedBy,
  defineRule,
  type FluxUnit,
  isMarked,
  originId,
  placeOf,
  unitsOf,
} from '../../src/analysis/index.ts';

const VARIABLE_NAME = /^[_A-Za-z]\w*$/;
const effect =
  '{{#if optional}}once an optional source of variables exists, {{/if}}the build fails and nothing is applied';

export default defineRule({
  id: 'flux/substitute-syntax',
  level: 'error',
  messages: {
    text: {
      problem: 'Flux reads {{text}} as a variable, and cannot parse it',
      effect,
      fix: 'write {{escaped}}, or annotate the object kustomize.toolkit.fluxcd.io/substitute: disabled',
    },
    length: {
      problem: '{{text}} has a negative length, on which Flux crashes',
      effect,
      fix: 'give the number of characters to keep, or cut the end off with ${NAME%?}',
    },
    key: {
      problem: '{{name}} is not a valid variable name, and Flux checks every name, used or not',
      effect,
      fix: 'rename it {{renamed}}: only letters, digits and _ are allowed, and no digit first',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    if (!unit.substitution.runs) return;
    const optional = dependsOnOptionalSources(unit);
    for (const unparsed of unit.substitution.unparsed) {
      const { object, field, text, crashes } = unparsed;
      const at = placeOf(unparsed);
      const shown = object.is('', 'Secret') ? '${…' : text;
      yield {
        message: crashes ? 'length' : 'text',
        data: { text: shown, escaped: `$${shown}`, optional },
        level: optional ? 'warning' : undefined,
        at,
        unit,
        object,
        subject: field,
        related: [{ at: unit.spec.at('postBuild').keyOrigin, label: 'this turns substitution on' }],
        blocks: blockedBy(unit, 'applied'),
        // One annotation on the object mends them all.
        cause: crashes ? undefined : { key: originId(object.origin) },
        fix: crashes ? undefined : { safe: false, edits: [{ replace: at, text: `$${text}` }] },
      };
    }
    for (const [name, { at }] of unit.substitution.variables) {
      if (VARIABLE_NAME.test(name) || substitutesNothing(unit)) continue;
      yield {
        message: 'key',
        data: { name, renamed: name.replace(/\W|^(?=\d)/g, '_'), optional },
        at: at.keyOrigin,
        unit,
        object: unit.declaration,
        subject: at,
        blocks: blockedBy(unit, 'applied'),
      };
    }
  },
});

/** Whether all variables come from optional sources, so that substitution runs only if one of those exists. */
const dependsOnOptionalSources = ({ spec, substitution }: FluxUnit): boolean =>
  !substitution.variables.size &&
  spec.at('postBuild', 'substituteStrategy').value !== 'Always' &&
  substitution.unseen.every((entry) => entry.at('optional').value === true);

const substitutesNothing = ({ objects }: FluxUnit): boolean =>
  objects.length > 0 && objects.every((object) => isMarked(object, 'substitute', 'disabled'));
