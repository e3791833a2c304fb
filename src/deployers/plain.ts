import type { DeployTarget, Lifecycle, Rendering, Treatment } from '../model/units/behavior.ts';
import { UNKNOWN_APPLIER } from '../model/units/behavior.ts';
import type { PlainUnit, Unit } from '../model/world.ts';
import { hasMergeAnnotation } from '../tools/flux/markers.ts';
import type { OpenInput } from './deployer.ts';

/** A unit whose objects are taken to be applied as they are, and never deleted. */
export const plainUnit = (input: OpenInput): PlainUnit => ({
  ...input,
  deployer: 'none',
  leavesChartOpen: false,
  mayHideKustomizations: false,
  treatment: () => TRACKED,
  rendering: () => RENDERING,
  target: () => TARGET,
  lifecycle: () => LIFECYCLE,
});

const TRACKED: Treatment = { role: 'tracked', recreated: false };

const RENDERING: Rendering = {
  generatedBy: undefined,
  generatedFrom: [],
  paths: [],
  releaseNames: [],
  unseenChartNames: [],
  hidesOnlyCharts: false,
  inlineValues: [],
  readsValueFiles: true,
  substitution: undefined,
};

const TARGET: DeployTarget<Unit> = {
  namespace: undefined,
  defaultNamespace: undefined,
  server: '',
  mayShareServerWith: undefined,
};

const LIFECYCLE: Lifecycle<Unit> = {
  applierOf: () => UNKNOWN_APPLIER,
  isPartial: hasMergeAnnotation,
  runsAsTest: () => false,
  deletesOnSuccess: () => false,
  updatesInPlace: () => true,
  forceOn: () => undefined,
  prunes: () => false,
  cascadesTo: () => [],
  reinstallCause: () => undefined,
  heldBy: undefined,
};
