import { defineRule, isJob, onlySlipOf, type Report, respelling, splitImage } from '../../src/analysis/index.ts';
import { type IdleSelection, idleSelections, meantImage, meantObject } from './no-match/selections.ts';

export default defineRule({
  id: 'input/no-match',
  level: 'warning',
  messages: {
    patch: {
      problem: 'no object matches the target of this patch ({{list target}})',
      effect: 'kustomize skips the patch in silence',
      fix: '{{#if title}}did you mean {{title}}? At this step it has {{list actual}}{{else}}correct the target, or remove the patch{{/if}}',
    },
    image: {
      problem: 'no container has the image {{name}}',
      effect: 'kustomize skips the entry in silence, and the images stay as they are',
      fix: '{{#if meant}}did you mean {{meant}}?{{else}}give the name as the manifests write it, or remove the entry{{/if}}',
    },
  },
  *checkWorld(world) {
    for (const selection of idleSelections(world)) {
      const report = selection.of === 'patch' ? ofPatch(selection) : ofImage(selection);
      for (const unit of selection.units) yield { ...report, unit };
    }
  },
});

function ofPatch({ at, objects, isShared }: IdleSelection): Report<'patch'> {
  const meant = meantObject(at, objects);
  const target = at.entries().map(([key, field]) => `${key}: ${field.text() ?? ''}`);
  const actual = meant?.keys.map((key) => (meant.object[key] ? `${key}: ${meant.object[key]}` : `no ${key}`));
  // A patch for a kind that the build lacks is left over, or waits for such an object.
  const isMisnamed = !isShared && at.at('name').present && objects.some(({ kind }) => kind === at.at('kind').value);
  const name = at.at('name').text() ?? '';
  const namesakes = objects.flatMap((object) => (object.kind === meant?.object.kind ? object.name : []));
  return {
    message: 'patch',
    data: { target, actual, title: meant?.object.shortTitle },
    at: at.at(meant?.keys[0] ?? 'name').ifPresent() ?? at,
    level: meant || isMisnamed ? 'warning' : 'note',
    related: [{ at: meant?.object.at('metadata', 'name'), label: 'the object that it probably means' }],
    // A patch may remove anything.
    fix:
      meant?.keys.join() === 'name' ? respelling(at.at('name'), name, onlySlipOf(name, namesakes), false) : undefined,
  };
}

function ofImage({ at, images, objects, isShared }: IdleSelection): Report<'image'> {
  const name = at.text() ?? '';
  const meant = meantImage(name, images);
  const only = onlySlipOf(
    name,
    images.map((image) => splitImage(image.text() ?? '').name),
  );
  return {
    message: 'image',
    data: { name, meant: meant && splitImage(meant.text() ?? '').name },
    at,
    level: meant || !isShared ? 'warning' : 'note',
    related: [{ at: meant, label: 'the image that it probably means' }],
    fix: meant && respelling(at, name, only, !objects.some(isJob)),
  };
}
