/** Why an item of `syncOptions` or of the `sync-options` annotation is dropped. */
import {
  applicationOption,
  isRead,
  isSyncOption,
  nearest,
  type OptionPlace,
  onlySlipOf,
  readSince,
  type SyncOption,
  type SyncSettings,
  syncOptions,
} from '../../../src/analysis/index.ts';

export type OptionFault =
  | { readonly is: 'list' | 'unknown'; readonly meant?: undefined }
  /** `exact` when only case and spaces are wrong. */
  | { readonly is: 'misspelt'; readonly meant: SyncOption; readonly isOnly: boolean }
  | { readonly is: 'misplaced'; readonly meant: SyncOption }
  | { readonly is: 'too-new'; readonly meant: SyncOption; readonly since: string };

const OFF_BY_DEFAULT = syncOptions.filter((option) => option.endsWith('=true'));
const DEFAULTS = new Set([
  ...OFF_BY_DEFAULT.map((option) => option.replace('=true', '=false')),
  ...['Prune', 'Delete', 'Validate', 'ClientSideApplyMigration'].map((name) => `${name}=true`),
]);

const squeeze = (text: string): string => text.replace(/\s/g, '').toLowerCase();

/** `undefined` for an item that is read, or that only restates a default. */
export function optionFault(item: string, place: OptionPlace, settings: SyncSettings): OptionFault | undefined {
  const { version } = settings;
  const optsOut =
    item === 'ServerSideApply=false' && place === 'object' && applicationOption(settings, 'ServerSideApply=true');
  if ((DEFAULTS.has(item) && !optsOut) || (isSyncOption(item) && isRead(item, place, version))) return undefined;
  if (item.split('=').length > 2) return { is: 'list' };
  const meant = nearest(squeeze(item), syncOptions);
  if (!meant || !isSyncOption(meant)) return { is: 'unknown' };
  if (isRead(meant, place, version))
    return {
      is: 'misspelt',
      meant,
      isOnly: squeeze(item) === squeeze(meant) || onlySlipOf(squeeze(item), syncOptions) === meant,
    };
  const since = readSince(meant, place);
  return since ? { is: 'too-new', meant, since } : { is: 'misplaced', meant };
}
