import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';

/** A workload's selector and claim templates, which cannot be changed once it exists. */
export const fixedPartsOf = (object: KubeObject): Field[] =>
  object.is('apps', 'Deployment', 'StatefulSet', 'DaemonSet')
    ? [object.at('spec', 'selector'), object.at('spec', 'volumeClaimTemplates')].filter((part) => part.present)
    : [];
