import { blockedBy, defineRule, fileOf, type KubeObject, unitsOf } from '../../src/analysis/index.ts';

const fix = 'add decryption: {provider: sops, secretRef: {name: …}} to this Kustomization; it is not inherited';

export default defineRule({
  id: 'flux/sops-not-decrypted',
  level: 'error',
  messages: {
    object: {
      problem: 'this Kustomization has no decryption, but applies {{list objects}}, which SOPS encrypted',
      effect: 'the apply fails, and nothing in the Kustomization is updated',
      fix,
    },
    generated: {
      problem: 'this Kustomization has no decryption, but generates {{list objects}} from what SOPS encrypted',
      effect: 'the ciphertext is applied as if it were the value, and Flux reports nothing',
      fix,
    },
  },
  units: unitsOf('flux'),
  *checkUnit(unit) {
    const encrypted = unit.encrypted.filter(({ object }) => unit.treatment(object).role !== 'skipped');
    if (!encrypted.length) return;
    const whole = encrypted.filter(({ generatorInput }) => !generatorInput);
    const named = (whole.length ? whole : encrypted).map(({ object }) => object);
    yield {
      message: whole.length ? 'object' : 'generated',
      data: { objects: named.map(nameOf) },
      level: whole.length ? undefined : 'warning',
      at: unit.declaredAt,
      unit,
      object: unit.declaration,
      related: encrypted.map(({ at }) => ({ at: at.keyOrigin, label: 'encrypted' })),
      blocks: whole.length ? blockedBy(unit, 'applied') : undefined,
    };
  },
});

/** Without `encrypted_regex`, SOPS encrypts the kind and name too. */
const nameOf = ({ kind, name, provenance, origin }: KubeObject): string =>
  name.startsWith('ENC[') ? fileOf(origin) : `${kind} ${provenance.renames?.[0]?.from ?? name}`;
