/** The dot that a chart's templates start with. */
import type { Mapping } from '../../../model/field.ts';
import { mapOf } from '../../gotemplate/data.ts';
import { DICT, dictOf, GoMap, int, viewOf } from '../../gotemplate/values.ts';
import { keyOfMember, type Member } from '../chart/members.ts';
import type { HelmMajor } from '../request.ts';
import { capabilitiesOf } from './capabilities.ts';
import { chartObject, type VersionOf } from './chart-object.ts';
import { filesOf } from './files.ts';
import { lookUp, VALUES } from './values-type.ts';

export interface RootsInput {
  /** Parents first. */
  readonly enabled: readonly Member[];
  /** The effective values. A `bigint` stands for an `int64` from `--set`. */
  readonly values: Mapping;
  readonly helm: HelmMajor;
  readonly release: {
    readonly name: string;
    readonly namespace: string;
    readonly revision: number;
    readonly isUpgrade: boolean;
  };
  readonly kubeVersion: string;
  readonly apiVersions: ReadonlySet<string>;
  /** Replaces a version of `Chart.yaml`. */
  readonly versionOf?: VersionOf | undefined;
}

/** Follows Helm's `recAllTpls`. Templates may change these maps, so each run needs its own. */
export function rootsOf(input: RootsInput): Map<Member, GoMap> {
  const { helm, release } = input;
  const enabled = new Set(input.enabled);
  const Capabilities = capabilitiesOf(helm, input.kubeVersion, input.apiVersions);
  const Release = dictOf({
    Name: release.name,
    Namespace: release.namespace,
    IsUpgrade: release.isUpgrade,
    IsInstall: !release.isUpgrade,
    Revision: int(release.revision),
    Service: 'Helm',
  });
  const roots = new Map<Member, GoMap>();
  const add = (member: Member, values: GoMap): GoMap => {
    const subcharts = new GoMap();
    const Chart = chartObject(member, enabled, helm, input.versionOf);
    const root = dictOf(
      { Capabilities, Release, Chart, Files: filesOf(member.chart), Values: values, Subcharts: subcharts },
      VALUES[helm],
    );
    roots.set(member, root);
    for (const child of member.children.filter((each) => enabled.has(each)))
      subcharts.entries.set(keyOfMember(child), viewOf(add(child, valuesOf(child, values, helm)), DICT));
    return root;
  };
  const [top] = input.enabled;
  if (top) add(top, mapOf(input.values, [], VALUES[helm]));
  return roots;
}

/** Helm reads the name as a dotted path, so a subchart with a dot in its name gets no values. */
function valuesOf(member: Member, parent: GoMap, helm: HelmMajor): GoMap {
  const table = lookUp(parent, keyOfMember(member));
  return viewOf(table instanceof GoMap ? table : new GoMap(), VALUES[helm]);
}
