import { Field } from '../../../model/field.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import type { Render } from '../../../model/origin.ts';
import type { Output } from './output.ts';
import type { Setup } from './release.ts';
import type { Variant } from './variant.ts';

/** One run of Helm, with what it takes to run it again with one thing changed. */
export interface Rendering {
  readonly setup: Setup;
  readonly variant: Variant;
  readonly output: Output;
}

const renderings = new WeakMap<Render, Rendering>();

export const renderingOf = (render: Render): Rendering | undefined => renderings.get(render);

/** Lets `renderingOf` lead from the origin of a rendered field back to the run of Helm that wrote it. */
export function rememberRendering(render: Render, rendering: Rendering): void {
  renderings.set(render, rendering);
}

/** The objects of a render, for questions that need no lines. */
export const plainObjects = ({ output, setup }: Rendering): KubeObject[] =>
  objectsIn(output.documents.map(({ value }) => new Field(value, setup.release.request.at)));
