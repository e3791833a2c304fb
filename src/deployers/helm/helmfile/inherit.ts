import type { Field } from '../../../model/field.ts';
import { listOf, mappingOf, removeIn, withEntries } from '../../../model/write.ts';
import { mergeSettings } from './merge.ts';
import type { State } from './state.ts';

/** helmfile holds these by pointer and merges through it, so what one heir sets stays in the template for the next. */
const SHARED = ['installed', 'wait', 'waitForJobs', 'timeout', 'atomic', 'force', 'reuseValues', 'missingFileHandler'];

/** Templates that each inherit two others would take time without end. */
const MAX_INHERITED = 200;

const nameOf = (entry: Field): string => entry.at('template').text() ?? '';

/** The `templates` of a helmfile. Releases must ask in the order of the file. */
export class Templates {
  readonly #state: State;
  readonly #byName: Map<string, Field>;

  constructor(state: State) {
    this.#state = state;
    this.#byName = new Map(state.setting('templates').entries());
  }

  /** Follows `applyDefaultInherit` and `releaseWithInheritedTemplate`. */
  applyTo(release: Field): Field {
    const own = release.at('inherit');
    const defaults = [...this.#state.setting('defaultInherit').leaves()]
      .filter(([, name]) => name.text() && !own.items().some((entry) => nameOf(entry) === name.text()))
      .map(([, name]) => mappingOf([['template', name]], name));
    const all = defaults.length
      ? withEntries(release, [['inherit', listOf([...defaults, ...own.items()], own)]])
      : release;
    return this.#inherit(all, [], { left: MAX_INHERITED }).merged;
  }

  /** A later template beats an earlier one, and its own keys beat them all. Lists are appended. */
  #inherit(
    heir: Field,
    path: readonly string[],
    budget: { left: number },
  ): { merged: Field; owners: Map<string, string> } {
    const owners = new Map<string, string>();
    let merged: Field | undefined;
    const lay = (layer: Field, itsOwners: Iterable<readonly [string, string]>) => {
      merged = merged ? mergeSettings(merged, layer, 'append') : layer;
      for (const [key, owner] of itsOwners) if (!owners.has(key)) owners.set(key, owner);
      for (const [key, owner] of owners)
        this.#byName.set(owner, withEntries(this.#byName.get(owner) ?? layer, [[key, merged.at(key)]]));
      return merged;
    };
    for (const entry of heir.at('inherit').items()) {
      const name = nameOf(entry);
      const template = this.#byName.get(name);
      if (!template || path.includes(name) || budget.left-- <= 0) {
        this.#state.addGap(
          `release template ${name} ${template ? 'is inherited without end' : 'is not declared'}`,
          entry.origin,
        );
        continue;
      }
      const inner = this.#inherit(template, [...path, name], budget);
      const except = entry.at('except').items();
      lay(
        except.reduce((kept, key) => removeIn(kept, [key.text() ?? '']), inner.merged),
        inner.owners,
      );
    }
    const name = path.at(-1);
    const own =
      name === undefined ? [] : SHARED.filter((key) => heir.at(key).present).map((key) => [key, name] as const);
    return { merged: withEntries(heir, lay(heir, own).entries()), owners };
  }
}
