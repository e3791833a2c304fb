import type { Pause } from '../base/pause.ts';
import type { World } from '../model/world.ts';
import type { Repository } from '../snapshot/repository.ts';
import type { LintOptions } from './options.ts';
import type { Project } from './project.ts';

/** One state of the repository, and all that is deployed from it. */
export interface Revision {
  readonly repository: Repository;
  readonly world: World;
}

/** What the engine is given for one lint. */
export interface Session {
  readonly project: Project;
  readonly options: LintOptions;
  /** The files to lint. */
  readonly repository: Repository;
  readonly pause: Pause;
  /** Builds those files, or the same with other bytes in some. */
  build(edits?: ReadonlyMap<string, Buffer>): Promise<Revision>;
  /** With `--base`. */
  readonly buildBase?: (() => Promise<Revision>) | undefined;
}
