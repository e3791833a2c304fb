import { Field } from '../../../model/field.ts';
import { type KubeObject, objectsIn } from '../../../model/object.ts';
import type { Render } from '../../../model/origin.ts';
import type { ChartError } from '../errors/error.ts';
import type { Document, Output } from './output.ts';
import type { Release } from './release.ts';
import type { Variant } from './variant.ts';

/** The engine, or the `helm` program. */
export interface Renderer {
  readonly isEngine: boolean;
  render(release: Release, variant: Variant): Promise<Output | Stop>;
}

export interface Stop extends ChartError {
  /** The same render with `file` dropped too, if that takes less work than starting again. */
  readonly withoutFile?: (() => Output | Stop) | undefined;
}

/** One render, with what it takes to render again with one thing changed. */
export interface Rendering {
  readonly release: Release;
  readonly renderer: Renderer;
  readonly variant: Variant;
  readonly documents: readonly Document[];
}

/** It may hold all the provenance of its render, which is too large to keep. */
export type FreshRendering = Rendering & Output;

const renderings = new WeakMap<Render, Rendering>();

export const renderingOf = (render: Render): Rendering | undefined => renderings.get(render);

/** Lets `renderingOf` lead from the origin of a rendered field back to the render that wrote it. */
export function rememberRendering(render: Render, rendering: Rendering): void {
  renderings.set(render, rendering);
}

/** The objects of a render, for questions that need no lines. */
export const plainObjects = ({ documents, release }: Rendering): KubeObject[] =>
  objectsIn(documents.map(({ value }) => new Field(value, release.request.at)));
