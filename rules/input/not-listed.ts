import {
  defineRule,
  groupBy,
  isInFullView,
  type Report,
  relativePath,
  startOf,
  type World,
} from '../../src/analysis/index.ts';
import { type Omission, omissionsIn } from './not-listed/omissions.ts';

export default defineRule({
  id: 'input/not-listed',
  level: 'warning',
  messages: {
    resource: {
      problem: '{{#if dead}}only a kustomization that nothing builds{{else}}no kustomization{{/if}} lists {{name}}',
      effect: '{{title}} is never applied',
      fix: 'add {{entry}} to the resources of {{kustomization}}; to keep it out, list it there in a comment',
    },
    patch: {
      problem: 'no kustomization lists the patch {{name}}',
      effect: '{{title}} is applied without it',
      fix: 'add {{entry}} to the patches of {{kustomization}}; to keep it out, name it there in a comment',
    },
    leftOver: {
      problem: 'no kustomization in use lists {{name}}{{#if more}} or {{more}} more beside it{{/if}}',
      effect: 'an edit there does nothing',
      fix: 'list what is wanted, and delete the rest',
    },
  },
  *checkWorld(world) {
    const omissions = omissionsIn(world);
    for (const omission of omissions) if (omission.isForgotten) yield* inUnits(omission, forgotten(world, omission));
    const leftOver = omissions.filter(({ isForgotten }) => !isForgotten);
    for (const [first, ...others] of groupBy(leftOver, ({ among }) => among).values()) {
      const data = { name: relativePath(first.among, first.path), more: others.length };
      const related = others.map(({ file }) => ({ at: startOf(file), label: 'not listed either' }));
      yield { message: 'leftOver', data, at: startOf(first.file), level: 'note', related };
    }
  },
});

const inUnits = <Id extends string>({ units }: Omission, report: Report<Id>): Report<Id>[] =>
  units.length ? units.map((unit) => ({ ...report, unit })) : [report];

function forgotten(world: World, omission: Omission): Report<'resource' | 'patch'> {
  const { path, file, objects, owner, among, role, deadEntry, layout, units } = omission;
  const kustomization = world.overlays().fileIn(owner) ?? owner;
  const [document] = world.repository.documentsOf(kustomization) ?? [];
  const list = document?.at(role === 'patch' ? 'patches' : 'resources');
  const entry = relativePath(owner, path);
  // What looks like a resource may be a patch of an object that is out of view.
  const isSure = layout !== 'shared' && (role === 'patch' || (role === 'resource' && units.every(isInFullView)));
  const edit = list && { set: list.at(list.items().length), to: role === 'patch' ? { path: entry } : entry };
  return {
    message: role === 'patch' ? 'patch' : 'resource',
    data: {
      name: relativePath(among, path),
      entry,
      kustomization,
      title: objects[0].shortTitle,
      dead: deadEntry !== undefined,
    },
    at: path === file ? objects[0].at('kind') : startOf(file),
    related: [
      { at: list?.present ? list.keyOrigin : startOf(kustomization), label: 'it is not listed here' },
      { at: deadEntry?.at, label: 'nothing builds this kustomization' },
    ],
    fix: edit && isSure ? { safe: false, edits: [edit] } : undefined,
  };
}
