import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Edit } from '../../model/rule.ts';
import { ARGO_HOOK, DELETE_POLICY, itemsOf } from '../../tools/argo/hooks.ts';

/** Adds an item to a comma-separated annotation, in place of any that sets the same option. */
export function addItem(annotation: Field, item: string): Edit {
  const nameOf = (text: string) => text.split('=')[0];
  return {
    set: annotation,
    to: [...itemsOf(annotation).filter((old) => nameOf(old) !== nameOf(item)), item].join(','),
  };
}

/** Turns a tracked object into a hook that each sync makes anew, in the step that it had. */
export const makeSyncHook = (object: KubeObject): Edit[] => [
  { set: object.annotation(ARGO_HOOK), to: 'Sync' },
  addItem(object.annotation(DELETE_POLICY), 'BeforeHookCreation'),
];
