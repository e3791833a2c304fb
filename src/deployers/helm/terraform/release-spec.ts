/** Follows `resource_helm_release.go` of the Helm provider. */
import { doubtsWhere } from '../../../model/doubt.ts';
import { Field } from '../../../model/field.ts';
import { DEFAULT_TIMEOUT, type HelmAction } from '../../../model/units/helm.ts';
import type { Setting } from '../../../model/units/setting.ts';
import { showUnknowns } from '../../../model/unknown.ts';
import { argumentOf, type Resource } from '../../../scripts/terraform/resources.ts';
import { numberOf, truthOf } from '../../../scripts/terraform/values.ts';
import type { Repository } from '../../../snapshot/repository.ts';
import type { DeployContext } from '../../deployer.ts';
import { type ChartChoice, chooseChart } from '../chart.ts';
import { Inputs } from '../inputs.ts';
import type { ReleaseSpec } from '../release-spec.ts';
import { addValues } from './values.ts';

/** The provider embeds Helm, so the program that the user has does not count. */
const EMBEDDED_HELM = { number: '3.18', assumed: true };

export const DEFAULTS = {
  wait: true,
  wait_for_jobs: false,
  atomic: false,
  force_update: false,
  reuse_values: false,
  reset_values: false,
  disable_webhooks: false,
  skip_crds: false,
  devel: false,
};

type Switch = keyof typeof DEFAULTS;

/** An argument, at the line that gives it to the resource. */
function written(resource: Resource, name: string): Field {
  const { attributes, at } = resource.block;
  const attribute = attributes.get(name);
  return new Field(
    argumentOf(resource, name).value,
    attribute ? { ...attribute.name, end: attribute.value.at.end } : at,
  );
}

/** One that is not known counts as off, under the doubt `flags-unseen`. */
function switchOf(resource: Resource, name: Switch): Setting<boolean> {
  const at = written(resource, name);
  const value = at.present ? truthOf(at) === true : DEFAULTS[name];
  return { value, at: value ? at : undefined };
}

export function releaseSpecOf({ repository }: DeployContext, resource: Resource): ReleaseSpec {
  const { address, lacksKeys, moves, block, run } = resource;
  const [name, namespace] = [written(resource, 'name'), written(resource, 'namespace')];
  const chart = chartOf(repository, resource);
  const inputs = new Inputs(repository, [run.directory]);
  const { assumptions } = run;
  addValues(inputs, resource);
  // Its callers may give other values, and a chart may demand that they do.
  const restsOnDefaults = run.assumptions > assumptions;
  for (const [what, field] of Object.entries({ 'release name': name, namespace })) {
    if (field.unknown) inputs.unresolved(field, `the ${what} ${field.text()} is not resolved`);
  }
  const postrender = argumentOf(resource, 'postrender');
  if ([...postrender.leaves()].some(([, leaf]) => leaf.text())) inputs.postRender(postrender, 'postrender');
  const isUnseen = (key: string) => key !== 'devel' && argumentOf(resource, key).unknown;
  const actions = [actionOf(resource, 'install'), actionOf(resource, 'upgrade')];
  inputs.files.push(...run.files);
  return {
    label: showUnknowns(`${address} (${run.directory})`),
    declaredAt: block.at,
    name: name.text(),
    namespace: namespace.text(),
    chart,
    actions,
    waiter: 'legacy',
    version: EMBEDDED_HELM,
    inputs,
    invocation: {
      tool: 'terraform',
      flags: [],
      jobAwaitedLater: false,
      sensitive: run.sensitive,
      resource: { address, lacksKeys, moves },
    },
    doubts: doubtsWhere({
      'flags-unseen': Object.keys(DEFAULTS).some(isUnseen),
      'declaration-assumed': restsOnDefaults,
    }),
    skipCrds: switchOf(resource, 'skip_crds').value,
    skipSchema: false,
  };
}

function actionOf(resource: Resource, name: HelmAction['name']): HelmAction {
  const on = (key: Switch) => switchOf(resource, key);
  const off = { value: false };
  const timeout = written(resource, 'timeout');
  return {
    name,
    waits: on('wait').value ? on('wait') : on('atomic'),
    asksForJobs: on('wait_for_jobs'),
    timeout: timeout.present ? { value: numberOf(timeout) || undefined, at: timeout } : { value: DEFAULT_TIMEOUT },
    force: name === 'upgrade' ? on('force_update') : off,
    reusesValues: name === 'upgrade' && !on('reset_values').value ? on('reuse_values') : off,
    runsHooks: !on('disable_webhooks').value,
    serverSide: false,
  };
}

/** Follows `chartPathOptions`: a `repository` that is no URL is a directory, or the name of a repository. */
function chartOf(repository: Repository, resource: Resource): ChartChoice {
  const chart = written(resource, 'chart');
  const name = chart.text()?.trim() ?? '';
  const from = written(resource, 'repository');
  const address = from.text() ?? '';
  const isUrl = address.includes('://') || (from.unknown && resource.scope.module.resolve(address) === undefined);
  const isPrefix = address.startsWith('oci://') || (Boolean(address) && !isUrl && !name.includes('/'));
  const isIndex = isUrl && !isPrefix && !name.includes('://');
  const version = written(resource, 'version').text()?.trim();
  const choice = chooseChart(repository, chart.withValue(isPrefix ? `${address.replace(/\/$/, '')}/${name}` : name), {
    directories: [resource.run.directory],
    version: version || undefined,
    versionAt: written(resource, 'version'),
    hasOwnLogin: resource.block.attributes.has('repository_username'),
    repository: isIndex ? address : undefined,
    aliases: new Map(),
  });
  const { source } = choice;
  if (source?.kind !== 'remote' || source.version || !switchOf(resource, 'devel').value) return choice;
  return { ...choice, source: { ...source, version: '>0.0.0-0' } };
}
