import type { TestProject } from 'vitest/node';
import { toolPath } from '../support/tools.ts';
import type { Access } from './api-server.ts';
import { ControlPlane, type Program } from './control-plane.ts';

declare module 'vitest' {
  interface ProvidedContext {
    cluster: Access;
  }
}

function pathOf(program: Program): string {
  const path = toolPath(program);
  if (!path)
    throw new Error(`${program} is not installed; \`npm run test:cluster\` installs it with micromamba or conda`);
  return path;
}

/** One control plane serves every `*.proof.ts`, which reaches it by `new ApiServer(inject('cluster'))`. */
export default async function setup(project: TestProject) {
  const controlPlane = new ControlPlane(pathOf);
  try {
    project.provide('cluster', await controlPlane.start());
  } catch (error) {
    controlPlane.stop();
    throw error;
  }
  return controlPlane.stop;
}
