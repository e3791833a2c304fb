import {
  blockedBy,
  defineRule,
  type FluxUnit,
  type Mistyped,
  placeOf,
  type Report,
  unitsOf,
} from '../../src/analysis/index.ts';

const problem = '{{text}} makes {{field}} a {{becomes}}, but it must be a string';
const fix = `define the variable quote: '"' and write {{quoted}}; Flux drops the manifest's own quotes before it substitutes`;
const fixOfLines =
  'keep tabs, emoji and spaces at the ends of lines out of the text, or Flux puts it between double quotes, and do not let a value change how its first line is indented';

export default defineRule({
  id: 'flux/substitute-type',
  level: 'error',
  messages: {
    rejected: {
      problem,
      effect: 'the API server rejects {{object}}, and the rest of the Kustomization is held up',
      fix,
    },
    label: { problem, effect: '{{object}} is applied without any of its labels, and Flux reports nothing', fix },
    invalid: {
      problem: 'with the value of {{text}} put in, {{field}} is no longer YAML',
      effect: 'the build fails and nothing is applied',
      fix: `{{#if lines}}${fixOfLines}{{else}}{{#if plain}}${fix}{{else}}put the text in a block scalar, or take the quote out of the value{{/if}}{{/if}}`,
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    for (const fault of unit.substitution.mistyped) {
      const isApplied = unit.treatment(fault.object).role !== 'skipped';
      if (isApplied || fault.becomes === 'invalid') yield reportOn(fault, unit);
    }
  },
});

function reportOn(fault: Mistyped, unit: FluxUnit): Report<'rejected' | 'label' | 'invalid'> {
  const { object, path, name, becomes, field } = fault;
  const variable = unit.substitution.variables.get(name);
  const isLabel = path[0] === 'metadata' && path[1] === 'labels';
  const message = becomes === 'invalid' ? 'invalid' : isLabel ? 'label' : 'rejected';
  return {
    message,
    data: {
      text: `\${${name}}`,
      field: describe(fault),
      becomes,
      object: `${object.kind} ${object.name}`,
      quoted: `\${quote}${object.is('', 'Secret') ? '…' : field.text()}\${quote}`,
      lines: field.string()?.includes('\n'),
      plain: !/['"]/.test(variable?.value ?? ''),
    },
    at: placeOf(fault),
    unit,
    object,
    subject: field,
    related: [{ at: variable?.at.keyOrigin, label: 'its definition' }],
    blocks: message === 'label' ? undefined : blockedBy(unit, 'applied'),
  };
}

/** `env PORT`, `labels.version` or `args[2]`. */
function describe({ object, path }: Mistyped): string {
  if (path.at(-3) === 'env') return `env ${object.at(...path.slice(0, -1), 'name').text()}`;
  const [parent, key] = [path.at(-2), path.at(-1)];
  if (typeof key === 'number') return `${parent}[${key}]`;
  return typeof parent === 'string' ? `${parent}.${key}` : String(key);
}
