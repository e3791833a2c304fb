import type { TestProject } from 'vitest/node';
import type { Access } from './api-server.ts';
import { ControlPlane } from './control-plane.ts';

declare module 'vitest' {
  interface ProvidedContext {
    cluster: Access;
  }
}

/** One control plane serves every `*.proof.ts`, which reaches it by `new ApiServer(inject('cluster'))`. */
export default async function setup(project: TestProject) {
  const controlPlane = new ControlPlane();
  try {
    project.provide('cluster', await controlPlane.start());
  } catch (error) {
    controlPlane.stop();
    throw error;
  }
  return controlPlane.stop;
}
