import type { Field } from '../../model/field.ts';
import type { ArgoUnit } from '../../model/world.ts';
import { treatment } from '../../tools/argo/sync-options.ts';
import type { DeployContext, OpenInput } from '../deployer.ts';
import { deployTargetOf, lifecycleOf, renderingOf } from './behavior.ts';
import { argoVersion } from './installation.ts';

type Parts = OpenInput & Partial<Pick<ArgoUnit, 'set' | 'generation' | 'sources' | 'overridden'>>;

/** A unit with the settings of `spec`, after defaults. */
export function argoUnit(context: DeployContext, spec: Field, parts: Parts): ArgoUnit {
  const destination = spec.at('destination');
  const automated = spec.at('syncPolicy', 'automated');
  const isAutomated = automated.present && automated.at('enabled').value !== false;
  const unit: ArgoUnit = {
    sources: [],
    overridden: [],
    ...parts,
    deployer: 'argo',
    spec,
    project: spec.at('project').string() || 'default',
    destination: {
      field: destination,
      server: destination.at('server').string() || undefined,
      name: destination.at('name').string() || undefined,
      namespace: destination.at('namespace').string() || undefined,
    },
    automated: isAutomated
      ? { prune: automated.at('prune').value === true, selfHeal: automated.at('selfHeal').value === true }
      : undefined,
    syncOptions: spec.at('syncPolicy', 'syncOptions').items(),
    version: argoVersion(context),
    leavesChartOpen: false,
    mayHideKustomizations: false,
    treatment: (object) => treatment(unit, object),
    rendering: () => renderingOf(unit),
    target: () => deployTargetOf(unit),
    lifecycle: () => lifecycleOf(unit),
  };
  return unit;
}
