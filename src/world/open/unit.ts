import type { OpenInput } from '../../deployers/deployer.ts';
import { deployers, type ToolName } from '../../deployers/index.ts';
import { plainUnit } from '../../deployers/plain.ts';
import type { Level } from '../../model/level.ts';
import type { Origin } from '../../model/origin.ts';
import type { Rendered } from '../../model/rendered.ts';
import type { WorldBuilder } from '../builder.ts';
import { isTestData } from '../retired.ts';

/** One render of something that no unit reaches. */
export interface OpenRender {
  readonly name: string;
  readonly label: string;
  readonly at: Origin;
  readonly content: Rendered;
  /** Who is taken to apply it, and whether the user said so. */
  readonly deployer?: { readonly name: ToolName; readonly given: boolean } | undefined;
  readonly ceiling?: Level;
  readonly onDefaults?: boolean;
}

/** Adds open input as a cluster of its own. */
export function addOpenUnit(builder: WorldBuilder, { at, content, deployer, ceiling, ...traits }: OpenRender): void {
  const list = builder.addCluster(traits.label, { retired: isTestData(builder.context, traits.name) });
  const input: OpenInput = {
    ...content,
    ...traits,
    declaredAt: at,
    cluster: list.cluster,
    open: true,
    deployerGiven: deployer?.given ?? false,
    ceiling: ceiling && { level: ceiling, on: 'everything' },
  };
  list.addUnit(deployer ? deployers[deployer.name].adopt(builder.context, input) : plainUnit(input));
}
