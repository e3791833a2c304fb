import {
  type Cluster,
  defineRule,
  type Field,
  hasDoubt,
  hasEntryPoint,
  IMAGE_GROUP,
  isRemoteGap,
  isYamlFile,
  mayEqual,
  mayResolve,
  mayShareNamespace,
  nearMissesIn,
  onlySlipOf,
  type Reference,
  type Report,
  respelling,
  uniqueBy,
  type World,
} from '../../src/analysis/index.ts';
import {
  type Automation,
  automationsIn,
  type ImageMarker,
  imageMarkersIn,
  MARKER_KEY,
} from './image-marker/image-automation.ts';

const effect = 'the image is never updated, and the automation stays Ready';

type Fault = Omit<Report<'malformed' | 'noPolicy' | 'namespace' | 'path'>, 'at'>;

export default defineRule({
  id: 'flux/image-marker',
  level: 'warning',
  messages: {
    malformed: {
      problem: 'this image marker is not in the form that Flux reads',
      effect,
      fix: 'write {"$imagepolicy": "namespace:name"} and nothing else, with :tag, :name or :digest after the name if need be',
    },
    noPolicy: {
      problem: 'this marker names ImagePolicy {{policy}}, which does not exist',
      effect,
      fix: '{{#if meant}}write {{meant}}{{else}}name an ImagePolicy that is deployed, or remove the marker{{/if}}',
    },
    namespace: {
      problem:
        'no ImageUpdateAutomation for this repository is in {{namespace}}, the namespace of ImagePolicy {{policy}}',
      effect: `an automation reads only the policies of its own namespace, so ${effect}`,
      fix: 'put the policy and the automation in one namespace',
    },
    path: {
      problem: 'this marker lies outside {{list paths}}, the update.path of the ImageUpdateAutomation in {{namespace}}',
      effect,
      fix: 'widen update.path so that it holds this file',
    },
  },
  *checkWorld(world) {
    const automations = automationsIn(world).filter(({ writesHere }) => writesHere !== false);
    if (!automations.some(({ writesHere }) => writesHere)) return;
    const seen = new Set<string>();
    for (const unit of world.units()) {
      for (const file of hasDoubt(unit, 'open-input')
        ? []
        : world.repository.mentioningAmong(unit.inputs, MARKER_KEY)) {
        if (seen.has(file) || !isYamlFile(file)) continue;
        seen.add(file);
        for (const marker of imageMarkersIn(world, file)) {
          const fault = faultOf(marker, file, world, automations);
          if (fault) yield { ...fault, at: marker.comment, subject: marker.comment, unit };
        }
      }
    }
  },
});

function faultOf(
  { policy, comment }: ImageMarker,
  file: string,
  world: World,
  automations: Automation[],
): Fault | undefined {
  if (!policy) return { message: 'malformed' };
  const { namespace, name } = policy;
  const beside = automations.filter(({ object }) => mayShareNamespace(object.namespace, namespace));
  if (!world.clusters.some((cluster) => mayResolve(cluster, policy)))
    return missingPolicy(policy, comment, file, world, automations);
  if (beside.some(({ covers }) => covers(file))) return undefined;

  const data = { policy: `${namespace}/${name}`, namespace };
  const [first] = automations;
  if (!beside.length) {
    const related = [{ at: first?.object.at('metadata', 'namespace'), label: `${first?.object.title} is here` }];
    return { message: 'namespace', data, related, cause: { key: data.namespace, label: data.policy } };
  }
  if (isMarkedWithin(beside, policy, file, world)) return undefined;
  const paths = uniqueBy(beside, ({ path }) => path.text());
  return {
    message: 'path',
    data: { ...data, paths: paths.map(({ path }) => path.text() ?? '') },
    related: paths.map(({ path, object }) => ({ at: path, label: `${object.title} edits only this` })),
  };
}

/** Whether every unit that reads the file also has a marker for the policy where it is updated, as an overlay does. */
function isMarkedWithin(automations: Automation[], policy: Reference, file: string, world: World): boolean {
  const isUpdated = (other: string) =>
    isYamlFile(other) &&
    automations.some(({ covers }) => covers(other)) &&
    imageMarkersIn(world, other).some((marker) => marker.policy?.name === policy.name);
  return world
    .units()
    .filter(({ inputs }) => inputs.includes(file))
    .every(({ inputs }) => world.repository.mentioningAmong(inputs, MARKER_KEY).some(isUpdated));
}

/**
 * Whether the policy could only be in remote bases of units that have neither the marker nor any image automation. Such
 * a base most likely installs something else.
 */
const isHiddenOnlyByOthers = (cluster: Cluster, policy: Reference, file: string): boolean =>
  hasEntryPoint(cluster) &&
  !cluster.all(policy.group, policy.kind).some((object) => mayEqual(object.name, policy.name)) &&
  cluster.units.every(({ gaps, failures, inputs, objects }) => {
    const hiding = gaps.filter((gap) => gap.hides?.(policy));
    const isConcerned = () => inputs.includes(file) || objects.some(({ group }) => group === IMAGE_GROUP);
    return !failures.length && (!hiding.length || (hiding.every(isRemoteGap) && !isConcerned()));
  });

/** A policy counts only in the cluster of an automation, so only those clusters need to be in full view. */
function missingPolicy(
  policy: Reference,
  comment: Field,
  file: string,
  world: World,
  automations: Automation[],
): Fault | undefined {
  const clusters = [...new Set(automations.map(({ cluster }) => cluster))];
  // Without an entry point, nothing shows that a policy which no unit reaches is not applied.
  const isWritten = world.repository.written(policy.group, policy.kind).some(({ name }) => name === policy.name);
  const lacks = (cluster: Cluster) =>
    cluster.find(policy).is === 'absent'
      ? cluster.closed || !isWritten
      : !isWritten && isHiddenOnlyByOthers(cluster, policy, file);
  const misses = nearMissesIn(clusters, policy);
  const meant = misses[0]?.object;
  if (!meant && !clusters.every(lacks)) return undefined;
  const only = onlySlipOf(
    policy.name,
    misses.map(({ object }) => object.name),
  );
  const written = `:${policy.name}`;
  return {
    message: 'noPolicy',
    fix: only === meant?.name ? respelling(comment.within(written), written, only && `:${only}`) : undefined,
    data: {
      policy: `${policy.namespace}/${policy.name}`,
      meant: meant && `${meant.namespace ?? policy.namespace}:${meant.name}`,
    },
    related: [{ at: meant?.at('metadata', 'name'), label: 'the policy that it may mean' }],
  };
}
