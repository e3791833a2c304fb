import type { KubeObject } from '../model/object.ts';
import { argo } from './argo/index.ts';
import type { Controller, Deployer } from './deployer.ts';
import { flux } from './flux/index.ts';
import { helm } from './helm/index.ts';

export const deployers = { flux, argo, helm } as const satisfies Record<string, Deployer>;
export type ToolName = keyof typeof deployers;

const controllers: readonly Controller[] = Object.values(deployers).flatMap((deployer) => deployer.controllers);

export const controllerOf = (object: KubeObject): Controller | undefined =>
  controllers.find((controller) => controller.declares(object));

/** Matches any text that could hold a declaration. */
export const DECLARATION_MARK = new RegExp(controllers.map(({ mark }) => mark.source).join('|'), 'm');
