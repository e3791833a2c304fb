import {
  defineRule,
  type FluxUnit,
  type Job,
  jobsOf,
  markerFields,
  mayRepeat,
  unitsOf,
} from '../../src/analysis/index.ts';

const effect =
  'the API server rejects the next change to its pod template, and the rest of the Kustomization is held up until someone deletes the Job';

export default defineRule({
  id: 'flux/job-without-force',
  level: 'warning',
  messages: {
    fixed: {
      problem: 'Job {{job}} cannot be updated, and Flux is not allowed to replace it',
      effect,
      fix: 'annotate the Job kustomize.toolkit.fluxcd.io/force: enabled',
    },
    onTemplate: {
      problem:
        'Job {{job}} cannot be updated, and its force annotation is on the pod template, where Flux does not look',
      effect,
      fix: "move kustomize.toolkit.fluxcd.io/force: enabled to the Job's own metadata",
    },
    renamed: {
      problem: 'Job {{job}} cannot be updated, so its name must change whenever its pod template does',
      effect: 'if the name ever stays, the rest of the Kustomization is held up until someone deletes the Job',
      fix: 'rename it with every change, or annotate it kustomize.toolkit.fluxcd.io/force: enabled',
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit, world) {
    for (const job of jobsOf(unit)) {
      if (job.recreated || job.role === 'create-only' || isNamedAfterImage(job, unit)) continue;
      const { object, naming } = job;
      const [annotation, label] = markerFields(object, 'force');
      const misplaced = job.spec('template').at('metadata', 'annotations', 'kustomize.toolkit.fluxcd.io/force');
      const mayBeRenamed = naming === 'numbered' || naming === 'unknown';
      yield {
        message: misplaced.present ? 'onTemplate' : mayBeRenamed ? 'renamed' : 'fixed',
        data: { job: object.name },
        // A Job that deletes itself holds a change up only until then.
        level: mayBeRenamed || mayRepeat(job, world) ? 'note' : undefined,
        at: object.at('kind'),
        unit,
        object,
        subject: annotation.ifPresent() ?? label.ifPresent() ?? annotation,
        related: [{ at: misplaced.ifPresent(), label: 'this marks the pods, not the Job' }],
        fix: { safe: false, edits: [{ set: annotation, to: 'enabled' }] },
      };
    }
  },
});

/** Whether the Job's name changes with its image, so that a new image makes a new Job. */
function isNamedAfterImage({ object, naming }: Job, unit: FluxUnit): boolean {
  if (naming === 'versioned' || naming === 'generated') return true;
  const uses = unit.substitution.uses.filter((use) => use.object === object);
  const inName = uses.filter(({ path }) => path.join('.') === 'metadata.name');
  const inVersion = uses.filter(
    ({ path, field, text }) => path.at(-1) === 'image' && versions(field.text() ?? '', text),
  );
  return inName.some(({ name }) => inVersion.some((use) => use.name === name));
}

/** Whether a variable is in, or may hold, the tag or digest of an image. One in the registry or name does not count. */
function versions(image: string, variable: string): boolean {
  const rest = image.slice(image.lastIndexOf(variable) + variable.length);
  return !/[/:]/.test(rest.replace(/\$\{[^{}]*\}/g, '').replace(/@.*/, ''));
}
