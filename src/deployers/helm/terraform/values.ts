/** Follows `getValues` of the Helm provider. */
import { type Field, isMapping, typeName } from '../../../model/field.ts';
import { attempt, buildFailure, Failure } from '../../../model/rendered.ts';
import { isOpaque, isUnknown, unknownValue } from '../../../model/unknown.ts';
import { listOf, mappingOf } from '../../../model/write.ts';
import { parseAssignments } from '../../../render/helm/values/set-flag.ts';
import { absolute } from '../../../scripts/shell/directories.ts';
import { argumentOf, type Resource } from '../../../scripts/terraform/resources.ts';
import { decoded, keyed, makingOf } from '../../../scripts/terraform/strings.ts';
import { causeIn, isOpen, isSpread, mapMembers } from '../../../scripts/terraform/values.ts';
import type { Inputs } from '../inputs.ts';

/** Weakest first, wherever they are written. */
const SETS = ['set', 'set_list', 'set_sensitive', 'set_wo'] as const;

export function addValues(inputs: Inputs, resource: Resource): void {
  const known = (name: string) => {
    const list = argumentOf(resource, name);
    if (list.present && !isOpaque(list.value) && !Array.isArray(list.value))
      inputs.unseen(list, `\`${name}\` is not a list`);
    return (isOpaque(list.value) ? [list] : list.items()).filter((item) => {
      if (isOpaque(item.value))
        inputs.unseen(item, `${causeIn(item)} is not resolved, and \`${name}\` takes values from it`);
      return item.present && !isOpaque(item.value);
    });
  };
  for (const text of known('values')) addDocument(inputs, text, resource);
  for (const name of SETS) for (const entry of known(name)) addEntry(inputs, name, entry, resource);
}

function addDocument(inputs: Inputs, text: Field, { run }: Resource): void {
  const file = makingOf(text)?.file;
  if (file) {
    inputs.addFile(text.withValue(absolute(file)), () => run.modules.repository.documents(file, 'kubectl').slice(0, 1));
    return;
  }
  // A line that is nothing but an unknown may hold any number of keys, so the rest is read without it.
  const lines = (text.text() ?? '').split('\n');
  const hasHoles = !makingOf(text)?.encoded && lines.some((line) => isOpaque(line.trim()));
  const rest = lines.map((line) => (isOpaque(line.trim()) ? ' '.repeat(line.length) : line)).join('\n');
  const values = attempt(() => decoded(text, run.budget, rest));
  const unresolved = `${causeIn(text)} is not resolved, and \`values\` takes`;
  if (values instanceof Failure || (values.present && !isMapping(values.value))) {
    if (text.unknown) inputs.unseen(text, `${unresolved} entries from it`);
    else inputs.failures.push(values instanceof Failure ? values : notMapping(text, values));
    return;
  }
  let isPartial = hasHoles;
  const seen = (field: Field): Field => {
    if (field.value === null && hasHoles) return field.withValue(unknownValue('…'));
    if (!isOpen(field) || field.unknown) return mapMembers(field, seen);
    isPartial = true;
    const known = Array.isArray(field.value)
      ? listOf(
          field.items().filter(({ value }) => !isSpread(value)),
          field.origin,
        )
      : mappingOf(
          field.entries().filter(([key]) => !isUnknown(key)),
          field.origin,
        );
    return seen(known);
  };
  inputs.addValues(seen(values));
  if (isPartial) inputs.unseen(text, `${unresolved} entries from it`);
  else if (causeIn(values)) inputs.unresolved(text, `${unresolved} a value from it`);
}

function notMapping(text: Field, values: Field): Failure {
  const advice = /\.(ya?ml|json|tf?tpl|tpl)$/.test(values.string() ?? '') ? '; to read a file, write file("…")' : '';
  return buildFailure(
    `\`values\` takes the text of a YAML mapping, and this is ${typeName(values.value)}${advice}`,
    text,
  );
}

function addEntry(inputs: Inputs, argument: (typeof SETS)[number], entry: Field, { scope }: Resource): void {
  const [name, type] = [entry.at('name'), entry.at('type')];
  const isSensitive = argument === 'set_sensitive' || argument === 'set_wo';
  const value = isSensitive ? scope.module.conceal(entry.at('value')) : entry.at('value');
  if (!name.text() || name.unknown || isOpen(entry)) {
    inputs.unseen(name, `the name of a \`${argument}\` is not resolved`);
    return;
  }
  const cause = causeIn(value, type);
  // A secret is no gap to close.
  if (cause && !isSensitive)
    inputs.unresolved(name, `${cause} is not resolved, and \`${argument}\` gives it to ${name.text()}`);
  if (type.value === 'literal') {
    addLiteral(inputs, name, value, scope.module.budget);
    return;
  }
  const items = value.items().flatMap((item) => item.text() ?? []);
  const text = argument === 'set_list' ? `{${value.unknown ? value.text() : items.join()}}` : (value.text() ?? '');
  const kind = type.value === 'string' ? 'set-string' : 'set';
  const assignment = keyed(value, name.origin).withValue(`${name.text()}=${type.unknown ? type.text() : text}`);
  const parsed = attempt(() => parseAssignments(kind, assignment));
  if (!(parsed instanceof Failure)) inputs.layers.push({ kind, assignment });
  else if (cause) inputs.valuesUnseen = true;
  else {
    const why = parsed.message.replace(/^.*?: /, '').replace('\\,', '\\\\,');
    inputs.failures.push(
      buildFailure(`Helm cannot read this \`${argument}\`: ${why}`, text.match(/[,{]/) ? value : name),
    );
  }
}

/** Unlike Helm's flag of that name, the provider reads the value as YAML, and does not split the name at its dots. */
function addLiteral(inputs: Inputs, name: Field, value: Field, budget: Resource['run']['budget']): void {
  const parsed = attempt(() => decoded(value.withValue(value.text() ?? ''), budget));
  if (parsed instanceof Failure) inputs.unseen(value, `the literal value of ${name.text()} is not read`);
  else inputs.addValues(mappingOf([[name.text() ?? '', name.withValue(parsed.value)]], name));
}
