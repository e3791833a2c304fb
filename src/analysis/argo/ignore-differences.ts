import type { Field } from '../../model/field.ts';
import { keysInPointer } from '../../model/field-path.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Path } from '../../model/origin.ts';
import { isUnknown, mayEqual } from '../../model/unknown.ts';
import type { ArgoUnit, World } from '../../model/world.ts';
import { applicationOption } from '../../tools/argo/sync-options.ts';
import { matchesGlob } from './glob.ts';
import { jqSelects } from './jq-path.ts';
import { settingsOf } from './settings.ts';

/** One entry of `ignoreDifferences`. Group and kind are globs; name and namespace are literal, and empty for any. */
export interface IgnoreEntry {
  readonly group: string;
  readonly kind: string;
  readonly name?: string | undefined;
  readonly namespace?: string | undefined;
  /** What holds `jsonPointers`, `jqPathExpressions` and `managedFieldsManagers`. */
  readonly content: Field;
}

/** `ignored` keeps a field out of the comparison. Only with `respected` does a sync also leave it alone. */
export type Coverage = 'none' | 'ignored' | 'respected';

/** The Application's own entries. */
export const ignoreEntriesOf = (unit: ArgoUnit): IgnoreEntry[] =>
  unit.spec
    .at('ignoreDifferences')
    .items()
    .map((content) => ({
      group: content.at('group').text() ?? '',
      kind: content.at('kind').text() ?? '',
      name: content.at('name').text(),
      namespace: content.at('namespace').text(),
      content,
    }));

export function selects(entry: IgnoreEntry, object: KubeObject): boolean {
  const glob = (pattern: string, text: string) => isUnknown(pattern) || matchesGlob(pattern, text);
  return (
    glob(entry.kind, object.kind) &&
    glob(entry.group, object.group) &&
    (!entry.name || mayEqual(entry.name, object.name)) &&
    (!entry.namespace || mayEqual(entry.namespace, object.namespace))
  );
}

function pointerCovers(pointer: string, path: Path): boolean {
  return pointer.startsWith('/') && keysInPointer(pointer).every((key, index) => key === String(path[index]));
}

/** jq is not run, so an expression counts if it mentions the field's key, or is the plain path of an ancestor. */
function expressionCovers(expression: string, path: Path): boolean {
  const keys = path.filter((key) => typeof key === 'string');
  if (expression.includes(keys.at(-1) ?? '')) return true;
  const words = expression.match(/[A-Za-z_][\w-]*/g);
  return words?.every((word, index) => word === keys[index]) ?? false;
}

/** Who manages a field shows only in the cluster. But Kubernetes' own controllers never write a selector or a template. */
const managerCovers = (manager: string, [top, key]: Path): boolean =>
  !['kube-controller-manager', 'kube-scheduler'].includes(manager) ||
  top !== 'spec' ||
  !['selector', 'template', 'volumeClaimTemplates'].includes(String(key));

export function entryCovers({ content }: IgnoreEntry, path: Path): boolean {
  const any = (list: string, covers: (text: string, path: Path) => boolean) =>
    content
      .at(list)
      .items()
      .some((item) => item.unknown || covers(item.text() ?? '', path));
  return (
    any('jsonPointers', pointerCovers) ||
    any('jqPathExpressions', expressionCovers) ||
    any('managedFieldsManagers', managerCovers)
  );
}

/** What `ignoreDifferences`, in the Application or in `argocd-cm`, does for the field of `object` at `path`. */
export function coverageOf(world: World, unit: ArgoUnit, object: KubeObject, path: Path): Coverage {
  const covers = (entry: IgnoreEntry) => selects(entry, object) && entryCovers(entry, path);
  if (!ignoreEntriesOf(unit).some(covers) && !settingsOf(world, unit.cluster).ignoreDifferences.some(covers))
    return 'none';
  return applicationOption(unit, 'RespectIgnoreDifferences=true') ? 'respected' : 'ignored';
}

/** As `coverageOf`, but what only the cluster or a real jq could tell does not count. */
export function isSurelyIgnored(world: World, unit: ArgoUnit, object: KubeObject, path: Path): boolean {
  const texts = (content: Field, list: string) =>
    content
      .at(list)
      .items()
      .flatMap((item) => item.string() ?? []);
  return [...ignoreEntriesOf(unit), ...settingsOf(world, unit.cluster).ignoreDifferences]
    .filter((entry) => selects(entry, object))
    .some(
      ({ content }) =>
        texts(content, 'jsonPointers').some((pointer) => pointerCovers(pointer, path)) ||
        texts(content, 'jqPathExpressions').some((expression) => jqSelects(expression, object, path)),
    );
}
