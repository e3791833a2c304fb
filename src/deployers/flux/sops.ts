import { fromBase64 } from '../../base/text.ts';
import { isBuiltInGroup, isFluxGroup } from '../../kube/kinds.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Encrypted } from '../../model/units/flux.ts';
import { decrypted, isCiphertext, isEncryptedFile } from '../../render/kustomize/sops.ts';

const optsOut = (object: KubeObject): boolean =>
  object.annotation('kustomize.toolkit.fluxcd.io/decrypt').string()?.toLowerCase() === 'disabled';

/** The object as it is after decryption: the same keys, with unknown values. */
export const decrypt = (object: KubeObject): KubeObject =>
  object.at('sops').present && !optsOut(object) ? object.replaced(decrypted(object)) : object;

/** What is encrypted in an object that nothing decrypts. A custom kind may have a controller that does. */
export function encryptedIn(object: KubeObject): Encrypted[] {
  const sops = object.at('sops');
  const at = sops.ifPresent() ?? encryptedInput(object);
  if (!at || optsOut(object) || !(isBuiltInGroup(object.group) || isFluxGroup(object.group))) return [];
  return [{ object, at, generatorInput: !sops.present }];
}

/** An entry that a generator took from an encrypted file: the whole of it, or one variable of an env file. */
function encryptedInput(object: KubeObject): Field | undefined {
  if (!object.provenance.generated) return undefined;
  const entries = object.at('data').entries();
  return entries.find(([, field]) => {
    const text = field.string() ?? '';
    const plain = object.kind === 'Secret' ? fromBase64(text) : text;
    return isCiphertext(plain) || isEncryptedFile(plain);
  })?.[1];
}
