import {
  blockedBy,
  defineRule,
  type Field,
  isMarked,
  isSamePlace,
  type KubeObject,
  type Message,
  memoize,
  nearest,
  type RepositoryView,
  unitsOf,
} from '../../src/analysis/index.ts';
import { type SopsFault, sopsFaultsIn } from './sops-invalid/sops.ts';

const effect = 'Flux cannot decrypt it, and nothing in the Kustomization is applied';
const restore = 'restore the block from Git, or encrypt the file again';

const messages = {
  missing: {
    problem: 'the SOPS metadata of {{object}} lacks {{key}}{{#if similar}}, and has "{{similar}}"{{/if}}',
    effect,
    fix: `{{#if similar}}write {{key}}{{else}}${restore}{{/if}}`,
  },
  date: { problem: '{{key}} in the SOPS metadata of {{object}} is not an RFC 3339 time', effect, fix: restore },
  noKeys: { problem: 'the SOPS metadata of {{object}} lists no key', effect, fix: restore },
  twoRules: {
    problem: 'the SOPS metadata of {{object}} has {{key}} beside another rule for what is encrypted',
    effect,
    fix: 'keep the one with which the file was encrypted',
  },
  plain: {
    problem: '{{key}} of {{object}} is plain text, where SOPS expects ciphertext',
    effect,
    fix: 'remove it, add it again with `sops edit`, and change the secret if it was pushed',
  },
} satisfies Record<SopsFault['is'], Message>;

const faultsAmong = memoize((objects: readonly KubeObject[]) =>
  objects
    .filter((written) => !isMarked(written, 'decrypt', 'disabled'))
    .flatMap((written) => sopsFaultsIn(written).map((fault) => ({ ...fault, written }))),
);

/** A unit's objects are already decrypted, so the metadata is read from the files. */
const faultsIn = (repository: RepositoryView, files: readonly string[]) =>
  repository.mentioningAmong(files, 'ENC[').flatMap((file) => faultsAmong(repository.objects(file)));

export default defineRule({
  id: 'flux/sops-invalid',
  level: 'error',
  messages,
  units: unitsOf('flux'),
  *checkUnit(unit, world) {
    if (!unit.spec.at('decryption').present) return;
    for (const { is, key, at, written } of faultsIn(world.repository, unit.inputs)) {
      const object = unit.objects.find(({ origin }) => isSamePlace(origin, written.origin));
      if (!object) continue;
      const similar = is === 'missing' ? misspeltKey(at, key) : undefined;
      yield {
        message: is,
        data: { object: written.shortTitle, key, similar },
        at: (similar ? at.at(similar) : at).keyOrigin,
        unit,
        object,
        subject: at.at(key),
        blocks: blockedBy(unit, 'applied'),
      };
    }
  },
});

function misspeltKey(mapping: Field, key: string): string | undefined {
  const others = mapping.entries().flatMap(([other]) => (other === key ? [] : other));
  return nearest(key, others, key.length < 6 ? 1 : 2);
}
