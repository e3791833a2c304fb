import { DOUBLESTAR, globMatcher } from '../../../base/glob.ts';
import type { Field } from '../../../model/field.ts';
import type { KubeObject, Reference } from '../../../model/object.ts';
import type { Gap } from '../../../model/rendered.ts';
import type { Substitution, Variable } from '../../../model/units/flux.ts';
import { isUnknown } from '../../../model/unknown.ts';
import { artifactPath } from '../../../tools/flux/artifact-path.ts';
import type { DeployContext } from '../../deployer.ts';
import { configReference, configTitle, dataOf, mayHoldMore } from '../config-data.ts';
import { NO_VARIABLES, type VariableScope } from './substitute.ts';

export interface Surroundings {
  find(reference: Reference): KubeObject | undefined;
  /** From the configuration, for what only the cluster knows. */
  readonly given: ReadonlyMap<string, string>;
  readonly injector?: KubeObject | undefined;
  /** The names that the injector's settings hold. */
  readonly injected?: readonly string[] | undefined;
}

/** The variables that the configuration gives for a cluster. A later pattern wins. */
export const givenVariables = ({ variables }: DeployContext, cluster: string): Map<string, string> =>
  new Map(
    Object.entries(variables)
      .filter(([glob]) => globMatcher(artifactPath(glob), DOUBLESTAR)(cluster))
      .flatMap(([, values]) => Object.entries(values)),
  );

/** `substituteFrom` in order, then `substitute`. */
export function scopeOf(declaration: KubeObject, spec: Field, surroundings: Surroundings): VariableScope {
  const { find, given, injector } = surroundings;
  const postBuild = spec.at('postBuild');
  if (!postBuild.present && !injector) return NO_VARIABLES;
  const variables = new Map<string, Variable>();
  const unseen: Field[] = [];
  const define = (name: string, at: Field) => {
    const written = at.text() ?? '';
    const value = isUnknown(written) ? (given.get(name) ?? written) : written;
    variables.set(name, { value: value.replaceAll('\n', ''), at });
  };

  for (const entry of postBuild.at('substituteFrom').items()) {
    const source = find(configReference(entry, declaration));
    for (const [name, at] of source ? dataOf(source) : []) define(name, at);
    if (!source || mayHoldMore(source)) unseen.push(entry);
  }
  for (const [name, at] of postBuild.at('substitute').entries()) define(name, at);

  const standIn = unseen[0] ?? injector?.at('metadata', 'name');
  for (const [name, value] of given) {
    if (standIn && !variables.has(name)) variables.set(name, { value, at: standIn });
  }
  const always = postBuild.at('substituteStrategy').value === 'Always';
  const runs = always || variables.size > 0 || unseen.length > 0;
  const injected = injectedInto(declaration, surroundings).filter(([name]) => !variables.has(name));
  for (const [name, at] of injected) define(name, at);
  return { runs, variables, unseen, injector };
}

function injectedInto(declaration: KubeObject, { find, injector, injected = [] }: Surroundings): [string, Field][] {
  // A release mounts the sources from its own namespace, whereas a policy adds them to `substituteFrom`.
  const { namespace } = injector?.kind === 'HelmRelease' ? injector : declaration;
  return injected
    .flatMap((name) => ['ConfigMap', 'Secret'].flatMap((kind) => find({ group: '', kind, namespace, name }) ?? []))
    .flatMap((source) => [...dataOf(source)]);
}

const NAMES_SHOWN = 5;

/** A source that is out of view is a gap only when some object asks for a variable that it may hold. */
export function variableGaps({ unseen, injector, uses, variables }: Substitution): Gap[] {
  const at = unseen[0]?.at('name') ?? injector?.at('metadata', 'name');
  const names = at ? [...new Set(uses.map((use) => use.name))].filter((name) => !variables.has(name)) : [];
  if (!at || !names.length) return [];
  const sources = unseen.map(configTitle).join(' or ');
  const shown = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ' and others' : '');
  return [
    {
      reason: sources
        ? `${shown} may come from ${sources}, whose keys cannot all be seen`
        : `${injector?.kind} ${injector?.name} may add variables to each Kustomization as it is admitted`,
      remedy: 'give the values under `variables` in .synclint.yaml',
      at: at.origin,
    },
  ];
}
