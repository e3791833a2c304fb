/** What tells one deployment from another, though no object shows it: a release's name, its server and its address. */

import type { TerraformResource } from '../../model/units/helm.ts';
import { ifKnown } from '../../model/unknown.ts';
import type { Unit } from '../../model/world.ts';
import { invocationOf, isSameRelease } from './release.ts';

/** One unit at the base and at the head. */
type Versions = Readonly<Record<'before' | 'after', Unit>>;

export const isRenamed = ({ before, after }: Versions): boolean =>
  [before, after].every((unit) => invocationOf(unit)?.isResolved) && !isSameRelease(before, after);

export const kubeContextOf = (unit: Unit): string | undefined => invocationOf(unit)?.kubeContext;

/** Why the unit surely deploys to another server now, as a clause. */
export function whyElsewhere({ before, after }: Versions): string | undefined {
  if (before.target().mayShareServerWith?.(after) === false) return 'the Application now has another destination';
  const [old, now] = [before, after].map((unit) => ifKnown(kubeContextOf(unit)));
  return old && now && old !== now ? `the release now goes to ${now}, and no longer to ${old}` : undefined;
}

/** The setting whose change may lead to another server, or to the same one by another way. */
export function changedAccessOf({ before, after }: Versions): string | undefined {
  if (kubeContextOf(before) !== kubeContextOf(after)) return 'kube context';
  return after.deployer !== 'argo' && before.target().server !== after.target().server ? 'kubeConfig' : undefined;
}

/** Why Terraform destroys the resource of a release that is still declared, as a clause. */
export function whyDestroyed({ before, after }: Versions): string | undefined {
  const [old, now] = [before, after].map((unit) => invocationOf(unit)?.resource);
  if (!old) return undefined;
  if (!now) return `${old.address} is no longer in Terraform's configuration`;
  return isKeptInState(old, now) ? undefined : `${old.address} becomes ${now.address} with no moved block`;
}

function isKeptInState(old: TerraformResource, now: TerraformResource): boolean {
  // Terraform itself moves a resource to `[0]` when it gains a `count`, and back.
  const comparable = (address: string) =>
    old.lacksKeys || now.lacksKeys ? address.replace(/\[[^\]]*\]/g, '') : address.replace(/\[0\]$/, '');
  const pending = new Set(now.moves);
  const addresses = [old.address];
  for (const address of addresses)
    for (const move of pending) {
      const pairs = [
        [address, move.from],
        [comparable(address), comparable(move.from)],
      ];
      const [rest] = pairs.flatMap(([whole = '', start = '']) => restOf(whole, start) ?? []);
      if (rest === undefined) continue;
      if (move.to === undefined) return true;
      pending.delete(move);
      addresses.push(move.to + rest);
    }
  return addresses.map(comparable).includes(comparable(now.address));
}

/** What follows `start` in an address that is it, or lies in it. */
function restOf(address: string, start: string): string | undefined {
  const rest = address.slice(start.length);
  return address.startsWith(start) && /^($|[.[])/.test(rest) ? rest : undefined;
}
