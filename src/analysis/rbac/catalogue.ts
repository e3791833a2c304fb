import { flatMap, groupBy, memoize } from '../../base/collections.ts';
import { isSlip } from '../../base/spelling.ts';
import { isCrd, kindDefinedBy } from '../../kube/crds.ts';
import { isBuiltInGroup } from '../../kube/kinds.ts';
import {
  knownResources,
  REVIEW_GROUPS,
  type Resource,
  SHORT_NAMES,
  subresourcesOf,
} from '../../kube/resource-names.ts';
import type { KubeObject } from '../../model/object.ts';
import type { World } from '../../model/world.ts';

/** The groups of the Kubernetes project's add-ons that look like slips for built-in ones. */
const ADD_ON_GROUPS = ['autoscaling.k8s.io', 'app.k8s.io'];

/** The resources that are known to exist, and what a name that is none of them stands for. */
export class Catalogue {
  readonly #byGroup: ReadonlyMap<string, readonly Resource[]>;
  readonly #byPlural: ReadonlyMap<string, readonly Resource[]>;

  constructor(resources: readonly Resource[]) {
    this.#byGroup = groupBy(resources, ({ group }) => group);
    this.#byPlural = groupBy(resources, ({ plural }) => plural);
  }

  groupsOf(plural: string): string[] {
    return [...new Set(this.#byPlural.get(plural)?.map(({ group }) => group))];
  }

  has(group: string, plural: string): boolean {
    return this.#byPlural.get(plural)?.some((each) => group === '*' || each.group === group) ?? false;
  }

  /** No CRD can add a resource to it. */
  isClosed(group: string): boolean {
    return this.#byGroup.has(group) && (isBuiltInGroup(group) || REVIEW_GROUPS.includes(group));
  }

  /**
   * The group that was meant by one that cannot exist, such as `core`, `apps/v1`, `rbac` or
   * `flowschemas.flowcontrol.apiserver.k8s.io`.
   */
  groupMeantBy(written: string): string | undefined {
    if (written === '*' || this.#byGroup.has(written) || ADD_ON_GROUPS.includes(written)) return undefined;
    const bare = written.toLowerCase().replace(/(?:^|\/)v\d+(?:(?:alpha|beta)\d+)?$|^core(?:\/v1)?$/, '');
    if (bare !== written) return bare;
    const [first = '', ...rest] = written.split('.');
    if (rest.length && this.isClosed(rest.join('.')) && this.has(rest.join('.'), first)) return rest.join('.');
    // A group with a dot may be anyone's, unless the Kubernetes project owns it.
    if (rest.length && !written.endsWith('.k8s.io')) return undefined;
    const isMeant = (group: string) =>
      [
        `${written}s`,
        `${written}.k8s.io`,
        `${written}.authorization.k8s.io`,
        written.replace(/\.k8s\.io$/, ''),
      ].includes(group) || isSlip(written, group);
    return [...this.#byGroup.keys()].find((group) => this.isClosed(group) && isMeant(group));
  }

  /** The resource that was meant by a name that the group lacks: a kind, a singular, a short name or a misspelling. */
  resourceMeantBy(group: string, written: string): string | undefined {
    const name = written.toLowerCase().replace(`.${group}`, '');
    const candidates = group === '*' ? [...this.#byGroup.values()].flat() : (this.#byGroup.get(group) ?? []);
    const short = SHORT_NAMES.get(name) ?? SHORT_NAMES.get(name.replace(/s$/, ''));
    const meant =
      candidates.find(({ plural, aliases }) => plural === name || plural === short || aliases.includes(name)) ??
      candidates.find(({ plural, aliases }) => group !== '*' && (isSlip(name, plural) || `${aliases[0]}s` === name));
    return meant?.plural;
  }
}

/** A subresource that is a letter away from a built-in one, as `pods/logs` is. Anyone may invent others. */
export function subresourceMeantBy(group: string, plural: string, written: string): string | undefined {
  const known = subresourcesOf(group, plural);
  const name = written.toLowerCase().replaceAll('-', '');
  if (known.includes(written)) return undefined;
  return known.find((each) => each === name || isSlip(`${plural}/${each}`, `${plural}/${name}`));
}

function resourceDefinedBy(crd: KubeObject): Resource[] {
  const { group, kind } = kindDefinedBy(crd);
  const plural = crd.at('spec', 'names', 'plural').text();
  return plural ? [{ group, plural, aliases: [kind.toLowerCase()] }] : [];
}

const resourcesAmong = memoize((objects: readonly KubeObject[]) => objects.filter(isCrd).flatMap(resourceDefinedBy));

export const catalogueOf = memoize(
  (world: World) =>
    new Catalogue([...knownResources(), ...flatMap(world.units(), ({ objects }) => resourcesAmong(objects))]),
);
