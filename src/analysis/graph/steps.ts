/** The order within one unit: Argo CD's phases and waves, and Helm's hooks. */

import { groupBy } from '../../base/collections.ts';
import type { GraphStep } from '../../model/graph.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Unit } from '../../model/world.ts';
import { compareHooks, eventsUnder, type HookEvent } from '../../tools/helm/hooks.ts';
import type { ReleaseUnit } from '../../tools/helm/release.ts';
import { compareSteps, describeStep, stepsOf } from '../argo/steps.ts';
import { appliedBy } from '../flux/awaited.ts';
import { hooksOf, plainObjectsOf } from '../helm/release.ts';

const stepOf = (name: string, objects: readonly KubeObject[]): GraphStep => ({
  name,
  objects: objects.map((object) => `${object.kind} ${object.name || object.at('metadata', 'generateName').text()}`),
});

export function syncSteps(unit: Unit): GraphStep[] {
  const ordered = appliedBy(unit)
    .flatMap((object) => stepsOf(object).map((step) => ({ object, step })))
    .sort((a, b) => compareSteps(a.step, b.step) || 0);
  const byStep = groupBy(ordered, ({ step }) =>
    Number.isNaN(step.wave) ? `${step.phase} wave ?` : describeStep(step),
  );
  return [...byStep].map(([name, entries]) =>
    stepOf(
      name,
      entries.map(({ object }) => object),
    ),
  );
}

export function releaseSteps(unit: ReleaseUnit): GraphStep[] {
  const hooks = hooksOf(unit).toSorted(compareHooks);
  const on = (event: HookEvent) =>
    stepOf(
      event,
      hooks.filter((hook) => eventsUnder(unit.release, hook).includes(event)).map(({ object }) => object),
    );
  const steps = [
    on('pre-install'),
    on('pre-upgrade'),
    stepOf('release', plainObjectsOf(unit)),
    on('post-install'),
    on('post-upgrade'),
  ];
  return steps.filter(({ objects }) => objects.length > 0);
}
