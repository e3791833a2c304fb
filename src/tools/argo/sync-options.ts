import { memoize } from '../../base/collections.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { Treatment } from '../../model/units/behavior.ts';
import { atLeast, type Version } from '../../model/version.ts';
import type { ArgoUnit } from '../../model/world.ts';
import { argoHookOf, hasPolicy, isSkipped, itemsOf } from './hooks.ts';

export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** What decides the options of an Application. An `ArgoUnit` is one. */
export type SyncSettings = Pick<ArgoUnit, 'syncOptions' | 'version'>;

export type OptionPlace = 'application' | 'object';

const ALWAYS = '0';
const BOTH = { application: ALWAYS, object: ALWAYS };

/** For each option, the places that read it and the version from which they do. */
const OPTIONS = {
  'ServerSideApply=true': BOTH,
  'ServerSideApply=false': { object: '2.14' },
  'Replace=true': BOTH,
  'Force=true': { object: '2.10.10' },
  'Validate=false': BOTH,
  'PruneLast=true': BOTH,
  'SkipDryRunOnMissingResource=true': { application: '3.1', object: ALWAYS },
  'Prune=false': { application: '3.4', object: ALWAYS },
  'Prune=confirm': { application: '3.4', object: '2.14' },
  'Delete=false': { application: '3.4', object: ALWAYS },
  'Delete=confirm': { application: '3.4', object: '2.14' },
  'CreateNamespace=true': { application: ALWAYS },
  'ApplyOutOfSyncOnly=true': { application: ALWAYS },
  'RespectIgnoreDifferences=true': { application: ALWAYS },
  'FailOnSharedResource=true': { application: ALWAYS },
  'ClientSideApplyMigration=false': { application: '3.1' },
  'PrunePropagationPolicy=foreground': { application: ALWAYS },
  'PrunePropagationPolicy=background': { application: ALWAYS },
  'PrunePropagationPolicy=orphan': { application: ALWAYS },
} satisfies Record<string, Partial<Record<OptionPlace, string>>>;

export type SyncOption = keyof typeof OPTIONS;

export const isSyncOption = (text: string): text is SyncOption => Object.hasOwn(OPTIONS, text);

export const syncOptions: readonly SyncOption[] = Object.keys(OPTIONS).filter(isSyncOption);

/** The first version that reads an option in that place, if any does. */
export function readSince(option: SyncOption, place: OptionPlace): string | undefined {
  const places: Partial<Record<OptionPlace, string>> = OPTIONS[option];
  return places[place];
}

export function isRead(option: SyncOption, place: OptionPlace, version: Version): boolean {
  // Force came in two patch releases, and 2.11.0 lies between them.
  if (option === 'Force=true' && version.number === '2.11.0') return false;
  const since = readSince(option, place);
  return since !== undefined && atLeast(version, since);
}

/** The item of `syncOptions` that puts an option in force. */
export function applicationOption(settings: SyncSettings, option: SyncOption): Field | undefined {
  const item = settings.syncOptions.find(({ value }) => value === option);
  return item && isRead(option, 'application', settings.version) ? item : undefined;
}

/** The object's `sync-options` annotation, if that puts an option in force. */
export function objectOption(settings: SyncSettings, object: KubeObject, option: SyncOption): Field | undefined {
  const isInForce = optionsOn(object).includes(option) && isRead(option, 'object', settings.version);
  return isInForce ? object.annotation(SYNC_OPTIONS) : undefined;
}

const optionsOn = memoize((object: KubeObject) => itemsOf(object.annotation(SYNC_OPTIONS)));

/** What puts an option in force for an object: its own annotation, else the Application. */
export const optionInForce = (settings: SyncSettings, object: KubeObject, option: SyncOption): Field | undefined =>
  objectOption(settings, object, option) ?? applicationOption(settings, option);

export function applyMethodOf(settings: SyncSettings, object: KubeObject): 'client-side' | 'server-side' | 'replace' {
  if (optionInForce(settings, object, 'Replace=true')) return 'replace';
  if (objectOption(settings, object, 'ServerSideApply=false')) return 'client-side';
  return optionInForce(settings, object, 'ServerSideApply=true') ? 'server-side' : 'client-side';
}

/** `Force=true` deletes and creates the object. Server-side apply refuses it instead. */
export const isForced = (settings: SyncSettings, object: KubeObject): boolean =>
  objectOption(settings, object, 'Force=true') !== undefined && applyMethodOf(settings, object) !== 'server-side';

/** How Argo CD handles an object: `ArgoUnit.treatment`. */
export function treatment(settings: SyncSettings, object: KubeObject): Treatment {
  const hook = argoHookOf(object);
  if (!hook) return { role: 'tracked', recreated: isForced(settings, object) };
  if (isSkipped(hook)) return { role: 'skipped', recreated: false };
  return { role: 'hook', recreated: hasPolicy(hook, 'BeforeHookCreation') || isForced(settings, object) };
}
