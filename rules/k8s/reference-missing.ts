import { type PodReference, podReferences } from '../../src/analysis/needs/references.ts';
import {
  isReplicated,
  isSupplied,
  isUsed,
  mayBeMade,
  maySupply,
  type Named,
  type Supply,
  suppliesIn,
} from '../../src/analysis/needs/supplies.ts';
import { isSlip } from '../../src/analysis/spelling.ts';
import { isOpenChart, isSubmitted, namespaceOf } from '../../src/analysis/submitted.ts';
import { podOf } from '../../src/kube/pods.ts';
import { uniqueBy } from '../../src/model/collections.ts';
import { type KubeObject, mayShareNamespace } from '../../src/model/object.ts';
import { fileOf } from '../../src/model/origin.ts';
import { defineRule, type Report } from '../../src/model/rule.ts';
import { isUnknown } from '../../src/model/unknown.ts';
import type { Unit, World } from '../../src/model/world.ts';

const effect = 'the apply succeeds, and {{#if account}}no pod is created{{else}}the pod never starts{{/if}}';
const problem = '{{owner}} needs {{kind}} {{name}}, but the one that is rendered is named {{rendered}}';

const messages = {
  namespace: {
    problem: '{{owner}} needs {{kind}} {{name}} in namespace {{namespace}}, but it is rendered in {{renderedIn}}',
    effect,
    fix: 'put both in one namespace: a pod cannot use a {{kind}} of another',
  },
  generator: {
    problem,
    effect,
    fix: 'give the generator namespace: {{namespace}}, so that kustomize renames the reference too',
  },
  renamed: {
    problem,
    effect,
    fix: 'build both in one kustomization and namespace, so that kustomize renames the reference too, or write {{rendered}}',
  },
  release: { problem, effect, fix: 'build both names with the same helper' },
  spelling: { problem, effect, fix: 'write {{rendered}}, or correct the name of the {{kind}}' },
};

type Difference = keyof typeof messages;

interface Need extends Named {
  readonly object: KubeObject;
  readonly reference: PodReference;
}

export default defineRule({
  id: 'k8s/reference-missing',
  level: 'warning',
  messages,
  *check(world) {
    for (const unit of world.units()) {
      if (unit.open && !isOpenChart(unit)) continue;
      const unmet = needsIn(unit).filter((need) => !maySupply(unit.objects, need));
      for (const need of uniqueBy(unmet, ({ kind, namespace, name }) => `${kind}/${namespace}/${name}`)) {
        const report = judge(world, unit, need);
        if (report) yield report;
      }
    }
  },
});

function needsIn(unit: Unit): Need[] {
  return unit.objects
    .filter((object) => podOf(object) && isSubmitted(unit, object))
    .flatMap((object) => {
      const namespace = namespaceOf(unit, object);
      const needed = podReferences(object).filter(
        ({ optional, unmounted, at }) => !optional && !unmounted && !at.unknown,
      );
      return isUnknown(namespace)
        ? []
        : needed.map((reference) => ({ kind: reference.kind, name: reference.name, namespace, object, reference }));
    });
}

function judge(world: World, unit: Unit, need: Need): Report<Difference> | undefined {
  for (const supply of suppliesIn(unit.objects, need.kind)) {
    const message = differenceOf(unit, need, supply);
    if (!message || isUsed(unit, supply)) continue;
    if (isReplicated(supply) || mayBeMade(unit, need.name) || isSupplied(world, unit, need)) return undefined;
    const { kind, name, namespace, object, reference } = need;
    const owner = `${object.kind} ${object.name}`;
    return {
      message,
      data: {
        owner,
        kind,
        name,
        namespace,
        rendered: supply.name,
        renderedIn: supply.namespace,
        account: kind === 'ServiceAccount',
      },
      at: reference.at,
      unit,
      object,
      subject: reference.at,
      related: [{ at: supply.at, label: `nothing uses this ${kind}` }],
    };
  }
  return undefined;
}

function differenceOf(unit: Unit, need: Need, supply: Supply): Difference | undefined {
  if (!mayShareNamespace(need.namespace, supply.namespace)) {
    const standIn = unit.open ? unit.charts[0]?.namespace : undefined;
    return need.name === supply.name && need.namespace !== standIn && supply.namespace !== standIn
      ? 'namespace'
      : undefined;
  }
  const { renames, generated } = supply.object.provenance;
  if (supply.name === supply.object.name && renames?.some(({ from }) => from === need.name)) {
    return generated && need.namespace && isWrittenWithNamespace(need.object) ? 'generator' : 'renamed';
  }
  // The real name of a deployed release could make the two names equal.
  const charts = unit.charts.filter(({ standInRelease }) => unit.open || !standInRelease);
  if (charts.some(({ release, name }) => differInWords(need.name, supply.name, [release, name]))) return 'release';
  return isSlip(need.name, supply.name) ? 'spelling' : undefined;
}

/** Its namespace stands in its own manifest, where a generator does not see it. */
const isWrittenWithNamespace = (object: KubeObject): boolean =>
  fileOf(object.at('metadata', 'namespace').origin) === fileOf(object.origin);

/** The names are equal once each of `words` is left out of at most one of them. */
function differInWords(a: string, b: string, words: readonly string[]): boolean {
  const [word, ...rest] = words;
  if (word === undefined) return a === b;
  return (
    differInWords(a, b, rest) ||
    without(a, word).some((shorter) => differInWords(shorter, b, rest)) ||
    without(b, word).some((shorter) => differInWords(a, shorter, rest))
  );
}

/** `name` without each one of the places where `word` stands between dashes. */
function without(name: string, word: string): string[] {
  const [padded, wanted] = [`-${name}-`, `-${word}-`];
  const names: string[] = [];
  for (let at = padded.indexOf(wanted); at >= 0; at = padded.indexOf(wanted, at + 1)) {
    names.push((padded.slice(0, at) + padded.slice(at + wanted.length - 1)).slice(1, -1));
  }
  return names;
}
