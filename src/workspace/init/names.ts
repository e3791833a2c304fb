/** The files that `init` writes, from Git's root. */
import { DEFAULT_BASELINE } from '../../engine/baseline-place.ts';
import { CONFIG_FILES } from '../../engine/config.ts';

export const [CONFIGURATION] = CONFIG_FILES;
export const HOOKS = '.pre-commit-config.yaml';
export const WORKFLOWS = '.github/workflows';
export const WORKFLOW = `${WORKFLOWS}/synclint.yaml`;
export const PIPELINE = '.gitlab-ci.yml';
/** Argo CD takes every `.json` file for a manifest, and no deployer reads a name without an extension. */
export const UNSYNCED_BASELINE = '.synclint-baseline';

export const SETUP_FILES = [CONFIGURATION, HOOKS, WORKFLOW, PIPELINE, DEFAULT_BASELINE];
