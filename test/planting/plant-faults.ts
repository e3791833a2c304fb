/** What `scripts/plant-faults.mjs` runs. */
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { compareText, groupBy } from '../../src/base/collections.ts';
import { lint } from '../../src/index.ts';
import { withWorkspace } from '../../src/workspace/workspace.ts';
import { FAULTS } from './faults.ts';

/** Tries each fault in `sample` units of each deployer, in a copy of `directory`. */
export async function plantFaults(directory, sample, seed) {
  const copy = realpathSync(mkdtempSync(join(tmpdir(), 'plant-faults-')));
  try {
    cpSync(directory, copy, { recursive: true, verbatimSymlinks: true });
    const { plans, ...counts } = await withWorkspace({ cwd: copy }, [], async (workspace) =>
      survey(await workspace.world(await workspace.snapshot()), copy, sample, seed),
    );
    const trials = [];
    for (const plan of plans) trials.push(await attempt(copy, plan));
    return { ...counts, trials };
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const isGap = ({ objects, gaps }) => gaps.length > 0 && !objects.length;

function survey(world, root, sample, seed) {
  const units = world.units('flux', 'helm-controller', 'argo', 'helm');
  const inView = units.filter((unit) => !isGap(unit) && !unit.failures.length);
  const plans = [...groupBy(inView, ({ deployer }) => deployer).values()].flatMap((group) =>
    FAULTS.flatMap((fault) => {
      const chosen = [];
      for (const unit of shuffled(group, `${seed} ${fault.name}`)) {
        if (chosen.length >= sample) break;
        const planted = fault.plant(unit, world.repository);
        if (planted && [...planted.files.keys()].every((file) => isFreeOfLinks(join(root, file))))
          chosen.push({ ...planted, fault, unit: unit.label });
      }
      return chosen;
    }),
  );
  return { units: units.length, gaps: units.filter(isGap).length, plans };
}

function shuffled(units, seed) {
  const ranked = units.map((unit, index) => ({
    unit,
    rank: createHash('sha256').update(`${seed} ${index}`).digest('hex'),
  }));
  return ranked.sort((a, b) => compareText(a.rank, b.rank)).map(({ unit }) => unit);
}

/** A write through a symbolic link could leave the copy. */
const isFreeOfLinks = (path) => (existsSync(path) ? realpathSync(path) === path : isFreeOfLinks(dirname(path)));

async function attempt(root, { fault, unit, files, file, marker }) {
  const restores = [...files].map(([name, text]) => replace(join(root, name), text));
  const line =
    1 +
    files
      .get(file)
      .split('\n')
      .findIndex((text) => text.includes(marker));
  const { findings } = await lint({ cwd: root, paths: [file] });
  for (const restore of restores) restore();
  const found = findings.some(
    ({ rule, location }) => fault.rule.test(rule) && location.file === file && location.line === line,
  );
  return { fault: fault.name, unit, file, line, found };
}

/** Writes a file, and gives the function that undoes that. */
function replace(path, text) {
  const before = existsSync(path) ? readFileSync(path) : undefined;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text);
  return () => (before ? writeFileSync(path, before) : rmSync(path));
}
