import type { OpenInput } from '../../deployers/deployer.ts';
import { deployers, type ToolName } from '../../deployers/index.ts';
import { plainUnit } from '../../deployers/plain.ts';
import { doubtsWhere, type UnitDoubt } from '../../model/doubt.ts';
import type { Origin } from '../../model/origin.ts';
import type { Rendered } from '../../model/rendered.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { WorldBuilder } from '../builder.ts';
import { isInSoftwareTemplate } from '../placeholders.ts';
import { isNotForUse } from '../retired.ts';

/** One render of something that no unit reaches. */
export interface OpenRender {
  readonly name: string;
  readonly label: string;
  readonly at: Origin;
  readonly content: Rendered;
  /** Who is taken to apply it, and whether the user said so. */
  readonly deployer?: { readonly name: ToolName; readonly given: boolean } | undefined;
  /** Its doubts, besides those that all open input has. */
  readonly doubts?: readonly UnitDoubt[];
}

/** Adds open input as a cluster of its own. */
export function addOpenUnit(
  builder: WorldBuilder,
  { at, content, deployer, doubts = [], ...traits }: OpenRender,
): void {
  const isScaffold = content.charts.some(({ name }) => GUESSES.placeholderInName.test(name));
  const retired =
    isScaffold ||
    isNotForUse(builder.context, traits.name) ||
    isInSoftwareTemplate(builder.context.repository, traits.name);
  const list = builder.addCluster(traits.label, { doubts: doubtsWhere({ retired }) });
  const input: OpenInput = {
    ...content,
    ...traits,
    declaredAt: at,
    cluster: list.cluster,
    doubts: ['open-input', ...doubtsWhere({ 'deployer-assumed': !deployer?.given }), ...doubts],
  };
  list.addUnit(deployer ? deployers[deployer.name].adopt(builder.context, input) : plainUnit(input));
}
