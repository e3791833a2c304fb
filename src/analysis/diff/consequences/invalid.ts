/** An object that the API server would refuse as it stands. Only what the lint calls an error counts. */

import { isBuiltInGroup } from '../../../kube/kinds.ts';
import type { SchemaFault } from '../../../kube/schema/faults.ts';
import { unservedIn } from '../../../kube/served.ts';
import { faultsOf } from '../../../kube/validation/objects.ts';
import type { Consequence } from '../../../model/diff.ts';
import { LIMITS } from '../../../model/doubt.ts';
import { dotted } from '../../../model/field-path.ts';
import type { Path } from '../../../model/origin.ts';
import { versionOf } from '../../../model/version.ts';
import type { Unit } from '../../../model/world.ts';
import type { OwnedObject } from '../../changes/pairs.ts';
import { refusalsOf } from '../../refusals/refusals.ts';
import { refusalReport } from '../../refusals/reports.ts';
import { type Applied, applierOf } from '../../schema/applied.ts';
import { type Examined, examine } from '../../schema/examine.ts';
import { isExcused } from '../../schema/excuses.ts';
import { unknownFieldReport, verdictOn } from '../../schema/reports.ts';
import { isOpenChart } from '../../submitted.ts';
import { say } from './wording.ts';

/** `undefined` if the new object passes. If the old one was refused too, the change has no consequence. */
export async function invalidityOf(
  before: OwnedObject | undefined,
  after: OwnedObject,
): Promise<Consequence[] | undefined> {
  const fault = await faultOf(after);
  if (fault === undefined) return undefined;
  if (before && (await faultOf(before))) return [];
  return [say('refused', `The API server ${refuses(after.unit)} it, since ${fault}.`)];
}

/** Under a doubt that lowers the lint's error, it is not certain. */
export const refuses = (unit: Unit): string =>
  [...unit.doubts, ...unit.cluster.doubts].some((doubt) => LIMITS[doubt]) ? 'may refuse' : 'refuses';

/** The first fault, as a clause that holds no value. */
async function faultOf({ unit, object }: OwnedObject): Promise<string | undefined> {
  const { cluster } = unit;
  const applied: Applied = { unit, object, cluster, isRoot: false };
  const { number, assumed } = versionOf('kube', cluster.world.givenVersions);
  const apiVersion = object.at('apiVersion');
  const unserved =
    isBuiltInGroup(object.group) && !apiVersion.unknown && unservedIn(number, apiVersion.string() ?? '', object.kind);
  if (unserved && !(assumed && unserved.is === 'tooNew'))
    return `Kubernetes ${assumed ? `${number}, which is assumed,` : number} does not serve its apiVersion`;

  const refusal = refusalsOf(applied, faultsOf(object, number)).find(
    (each) =>
      each.fault.kind !== 'pasted' &&
      !dropsLabels(applied, each.fault.field.path) &&
      refusalReport(cluster.world, each).level === 'error',
  );
  if (refusal) return clauseOn(applied, refusal.fault.field.path);

  const examined = examine(applied);
  if (!examined) return undefined;
  const unknown = examined.unknownFields.find((field) => unknownFieldReport(examined, field).level === 'error');
  if (unknown) return `it has no field ${dotted(unknown.path)}`;
  const fault = (await schemaFaultsOf(examined)).find((each) => isRefused(examined, each));
  return fault && clauseOn(applied, fault.path);
}

const clauseOn = ({ object }: Applied, path: Path): string =>
  path.length
    ? `${dotted(path)} is ${object.at(...path).present ? 'not valid' : 'missing'}`
    : 'it breaks a rule of its schema';

/** Flux applies an object without its labels if one of them is no string. */
const dropsLabels = ({ unit, object }: Applied, path: Path): boolean =>
  unit?.deployer === 'flux' &&
  dotted(path.slice(0, 2)) === 'metadata.labels' &&
  object.at(...path).string() === undefined;

async function schemaFaultsOf(examined: Examined): Promise<readonly SchemaFault[]> {
  const { faults, unknownFields, pending, definition } = examined;
  if (faults.length || !pending.length) return faults;
  const { expressionFaults } = await import('../../schema/expressions.ts');
  return pending
    .flatMap((check) => expressionFaults(check, !unknownFields.length, definition.release))
    .filter((fault) => !isExcused(examined, definition, fault));
}

function isRefused(examined: Examined, { is, path }: SchemaFault): boolean {
  const { unit, object, definition } = examined;
  const field = object.at(...path);
  if (unit && isOpenChart(unit) && (!field.present || field.value === '')) return false;
  if (dropsLabels(examined, path) || (is === 'enum' && definition.standing === 'dated')) return false;
  const needsServerSide = is === 'otherRelease' || (is === 'repeated' && definition.isBuiltIn);
  return verdictOn(examined, !needsServerSide || applierOf(examined).isServerSide === true).level === 'error';
}
