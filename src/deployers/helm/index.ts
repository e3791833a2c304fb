import { pipelineFiles } from '../../scripts/files.ts';
import { releaseFiles } from '../../scripts/terraform/files.ts';
import type { Deployer } from '../deployer.ts';
import { adopt } from './open.ts';

export const helm: Deployer = {
  controllers: [],
  adopt,
  async standalones(context) {
    const files = pipelineFiles(context.repository);
    const terraform = releaseFiles(context.repository);
    if (![...Object.values(files), terraform].some((found) => found.length)) return [];
    const { standalonesIn } = await import('./standalones.ts');
    return standalonesIn(context, files, terraform);
  },
};
