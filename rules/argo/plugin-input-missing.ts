import {
  defineRule,
  isYamlFile,
  type Listing,
  mayWrite,
  nearestPath,
  relativePath,
  respelling,
  respeltPath,
  unitsOf,
  type World,
} from '../../src/analysis/index.ts';

/** What a plugin may fill in before kustomize reads the entry. */
const PLACEHOLDER = /[$<{]/;

export default defineRule({
  id: 'argo/plugin-input-missing',
  level: 'warning',
  messages: {
    missing: {
      problem: '{{written}} does not exist',
      effect: 'unless the plugin writes it first, kustomize fails, and Argo CD gets an error or no objects',
      fix: '{{#if meant}}did you mean {{meant}}?{{else}}add it, or remove the entry{{/if}}',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    const { repository } = world;
    for (const source of unit.sources) {
      if (source.tool !== 'plugin' || source.assumed || source.root !== '.' || !source.directory) continue;
      for (const { at, path, by } of missingUnder(world, source.directory)) {
        if (mayWrite(repository, source, path)) continue;
        const found = nearestPath(repository, path, isYamlFile(path) ? 'file' : 'directory');
        const data = { written: at.text(), meant: found && relativePath(by, found) };
        const related = [{ at: source.field.at('plugin').keyOrigin, label: `the plugin of ${unit.label}` }];
        const fix = respelling(at, at.text(), respeltPath(repository, path, at.text() ?? ''));
        yield { message: 'missing', data, at, unit, related, fix };
      }
    }
  },
});

function missingUnder(world: World, directory: string): Listing[] {
  const overlays = world.overlays();
  if (!overlays.fileIn(directory)) return [];
  const { repository } = world;
  // Git tracks a submodule as one entry, and its files may not be checked out.
  const isMissing = ({ path }: Listing) => !repository.kind(path) && !repository.isTracked(path);
  return [...overlays.closureOf(directory)]
    .flatMap((inner) => overlays.listingsIn(inner))
    .filter((listing) => listing.role !== 'chart' && !PLACEHOLDER.test(listing.path) && isMissing(listing));
}
