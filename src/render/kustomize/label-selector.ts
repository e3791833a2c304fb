import { isLabelValue, isQualifiedName, MAX_LABEL } from '../../kube/names.ts';
import type { Field } from '../../model/field.ts';
import { buildFailure } from '../../model/rendered.ts';
import { isUnknown } from '../../model/unknown.ts';

type Test = (labels: Field) => boolean;

const REQUIREMENT = /^(!?) ?([^ !=<>(),]+)(?: ?(==?|!=|<|>) ?([^ ]*)| (in|notin) ?\(([^()]*)\))?$/;

/**
 * Turns a selector such as `a=b,c in (d,e),!f` into a test of a mapping. Follows Kubernetes' `labels.Parse`. Throws a
 * `Failure` if it is malformed.
 */
export function labelSelector(selector: Field): Test {
  const text = (selector.text() ?? '').replace(/\s+/g, ' ').trim();
  const tests = text ? splitRequirements(text).map((requirement) => parse(requirement.trim(), selector)) : [];
  return (labels) => tests.every((test) => test(labels));
}

const isValidValue = (value: string): boolean => (value.length <= MAX_LABEL && isLabelValue(value)) || isUnknown(value);

function splitRequirements(text: string): string[] {
  const requirements: string[] = [];
  let inSet = false;
  for (const part of text.split(',')) {
    requirements.push(inSet ? `${requirements.pop()},${part}` : part);
    inSet = !part.includes(')') && (inSet || part.includes('('));
  }
  return requirements;
}

function parse(requirement: string, selector: Field): Test {
  const [, not, key = '', comparison, operand, membership, set] = REQUIREMENT.exec(requirement) ?? [];
  const operator = comparison ?? membership;
  const values = set?.split(',').map((value) => value.trim()) ?? [operand ?? ''];
  if (!isQualifiedName(key) || (not && operator) || !values.every(isValidValue)) {
    throw buildFailure(
      `"${requirement}" is not valid in a selector, whose keys and values are those of labels`,
      selector,
    );
  }
  return (labels) => {
    const { value } = labels.at(key);
    const found = value !== undefined;
    if (!operator) return found !== Boolean(not);
    if (operator === '<') return found && Number(value) < Number(operand);
    if (operator === '>') return found && Number(value) > Number(operand);
    return (found && values.includes(String(value ?? ''))) !== (operator === '!=' || operator === 'notin');
  };
}
