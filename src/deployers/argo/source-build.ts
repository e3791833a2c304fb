import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import type { DeployContext } from '../deployer.ts';

/** One source of one Application, about to be rendered. */
export interface SourceBuild {
  readonly context: DeployContext;
  readonly application: KubeObject;
  readonly source: Field;
  /** Its chart need be rendered only if that could give a finding in what is reported on. */
  readonly isOptional?: boolean;
}

/** A directory in the file tree, and the root of the repository that it belongs to. */
export interface SourceDirectory {
  readonly root: string;
  readonly directory: string;
  /** It is only taken to be that repository. */
  readonly assumed: boolean;
}
