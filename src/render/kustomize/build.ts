import type { RenderedChart } from '../../model/chart.ts';
import type { Field } from '../../model/field.ts';
import type { Patching } from '../../model/object.ts';
import { anything, type Gap, type Selection } from '../../model/rendered.ts';
import { type AsWritten, asWrittenIn, THROUGH_JSON } from './as-written.ts';
import { type Config, DEFAULT_CONFIG, mergeConfigs } from './config.ts';
import type { Loader } from './loader.ts';
import type { Resource } from './resource.ts';
import { ResourceList } from './resource-list.ts';

/** What a kustomization and its components have gathered so far, like kustomize's `ResAccumulator`. */
export class Build {
  readonly resources = new ResourceList();
  readonly gaps = new Set<Gap>();
  readonly charts: RenderedChart[] = [];
  readonly selections = new Set<Selection>();
  readonly patchings = new Set<Patching>();
  #config: Config | undefined;

  get config(): Config {
    return this.#config ?? DEFAULT_CONFIG;
  }

  /** Whether objects may be missing, so that a step which finds none is no fault. */
  get incomplete(): boolean {
    return [...this.gaps].some((gap) => gap.hides);
  }

  /** Whether a step that could not be seen may have changed the objects that are here. */
  get altered(): boolean {
    return [...this.gaps].some((gap) => gap.alters);
  }

  configure(config: Config, at: Field): void {
    this.#config = mergeConfigs(this.#config, config, at);
  }

  include(base: Build, entry: Field): void {
    this.resources.add(base.resources.all, entry);
    this.configure(base.config, entry);
    for (const gap of base.gaps) this.gaps.add(gap);
    for (const selection of base.selections) this.selections.add(selection);
    for (const patching of base.patchings) this.patchings.add(patching);
    this.charts.push(...base.charts);
  }

  /** Records whether a target or an image's name matched. `images` are those that it was tried on. */
  select(of: Selection['of'], at: Field, matched: boolean, images: readonly Field[] = []): void {
    const isMiss = !matched && !this.gaps.size;
    const missed = isMiss ? { objects: this.resources.all.map(({ object }) => object), images } : undefined;
    this.selections.add({ of, at, missed });
  }

  /** Records a gap for a step that cannot be run here, such as a plugin or a remote file. */
  miss(gap: Omit<Gap, 'hides'>, effect: 'adds objects' | 'changes objects' | 'both'): void {
    this.gaps.add({
      ...gap,
      hides: effect === 'changes objects' ? undefined : anything,
      alters: effect !== 'adds objects',
    });
  }
}

/** What a generator or transformer works with: the build so far, and the files that its kustomization may read. */
export interface BuildContext {
  readonly build: Build;
  readonly loader: Loader;
}

/** The file that `entry` names, or `undefined` with a gap if it cannot be seen. */
export function inputFile({ build, loader }: BuildContext, entry: Field): string | undefined {
  const gap = loader.unseen(entry);
  if (!gap) return loader.file(entry);
  build.miss(gap, 'changes objects');
  return undefined;
}

/** Tells how the scalars of a resource were written: their text, and whether they had quotes. */
export const asWritten = ({ view }: Loader, resource?: Resource): AsWritten =>
  resource?.history.reencoded ? THROUGH_JSON : asWrittenIn(view.repository);
