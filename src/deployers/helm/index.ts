import { pipelineFiles } from '../../scripts/files.ts';
import type { Deployer } from '../deployer.ts';
import { adopt } from './open.ts';

export const helm: Deployer = {
  controllers: [],
  adopt,
  async standalones(context) {
    const files = pipelineFiles(context.repository);
    if (!Object.values(files).some((found) => found.length)) return [];
    const { standalonesIn } = await import('./standalones.ts');
    return standalonesIn(context, files);
  },
};
