import type { Deployer } from '../deployer.ts';
import { entryPoints } from './entry-points.ts';
import { helmController } from './helm-release.ts';
import { adopt, kustomizeController } from './kustomization.ts';
import { resourceSetController } from './resource-set.ts';

export const flux: Deployer = {
  controllers: [kustomizeController, helmController, resourceSetController],
  entryPoints,
  adopt,
};
