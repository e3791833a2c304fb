import {
  defineRule,
  type Field,
  fileOf,
  HELM_GROUP,
  isJob,
  onlySlipOf,
  type Report,
  respelling,
  splitImage,
  type World,
} from '../../src/analysis/index.ts';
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
      fix: '{{#if meant}}did you mean {{meant}}?{{else if chart}}images does not reach what a HelmRelease renders: use its values or postRenderers{{else}}give the name as the manifests write it, or remove the entry{{/if}}',
    },
  },
  *checkWorld(world) {
    for (const selection of idleSelections(world)) {
      const report = selection.of === 'patch' ? ofPatch(selection) : ofImage(world, selection);
      for (const unit of selection.units) yield { ...report, unit };
    }
  },
});

function ofPatch({ at, objects, isShared }: IdleSelection): Report<'patch'> {
  const meant = meantObject(at, objects);
  const target = at.entries().map(([key, field]) => `${key}: ${field.text() ?? ''}`);
  const actual = meant?.keys.map((key) => (meant.object[key] ? `${key}: ${meant.object[key]}` : `no ${key}`));
  // Unless it can mean only one object, it is left over from one that is gone, or waits for one.
  const ofKind = new Set(objects.flatMap(({ kind, name }) => (kind === at.at('kind').value ? name : [])));
  const isMisnamed = !isShared && at.at('name').present && ofKind.size === 1;
  const name = at.at('name').text() ?? '';
  const namesakes = objects.flatMap((object) => (object.kind === meant?.object.kind ? object.name : []));
  return {
    message: 'patch',
    data: { target, actual, title: meant?.object.shortTitle },
    at: at.at(meant?.keys[0] ?? 'name').ifPresent() ?? at,
    level: meant || isMisnamed ? 'warning' : 'note',
    related: [{ at: meant?.object.at('metadata', 'name'), label: 'the object that it probably means' }],
    cause: { key: target.join() },
    // A patch may remove anything.
    fix:
      meant?.keys.join() === 'name' ? respelling(at.at('name'), name, onlySlipOf(name, namesakes), false) : undefined,
  };
}

function ofImage(world: World, { at, images, objects, isShared }: IdleSelection): Report<'image'> {
  const name = at.text() ?? '';
  const meant = meantImage(name, images);
  const names = new Set(images.map((image) => splitImage(image.text() ?? '').name));
  const only = onlySlipOf(name, [...names]);
  const chart = objects.some((object) => object.is(HELM_GROUP, 'HelmRelease'));
  const isMisnamed = !isShared && (chart || names.size <= 1);
  return {
    message: 'image',
    data: { name, chart, meant: meant && splitImage(meant.text() ?? '').name },
    at,
    level: (meant ? !isAlreadySet(world, at, meant) : isMisnamed) ? 'warning' : 'note',
    cause: meant ? undefined : { key: fileOf(at.origin) },
    related: [{ at: meant, label: 'the image that it probably means' }],
    fix: meant && respelling(at, name, only, !objects.some(isJob)),
  };
}

/** Whether the manifest has since been given the image that the entry asks for. */
function isAlreadySet({ repository }: World, { origin }: Field, image: Field): boolean {
  if (origin.kind !== 'yaml') return false;
  const entry = repository.documentsOf(origin.file)?.[origin.document]?.at(...origin.path.slice(0, -1));
  const { name, tag } = splitImage(image.text() ?? '');
  const wantedTag = entry?.at('newTag').text() ?? tag;
  return name === entry?.at('newName').text() && tag === wantedTag && !entry.at('digest').present;
}
