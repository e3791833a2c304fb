import {
  type ArgoUnit,
  defineRule,
  isPathOfAny,
  isSamePlace,
  type MissingInput,
  nearest,
  nearestPath,
  onlySlipOf,
  type RepositoryView,
  relativePath,
  respelling,
  respeltPath,
  unitsOf,
} from '../../src/analysis/index.ts';

const effect = 'Argo CD shows a ComparisonError and syncs nothing';

export default defineRule({
  id: 'argo/source-missing',
  level: 'error',
  supersedes: ['input/build-failed'],
  messages: {
    directory: {
      problem:
        '{{#if isFile}}{{path}} is a file, and path must name a directory{{else}}there is no directory {{path}}{{/if}}',
      effect,
      fix: '{{#if meant}}did you mean {{meant}}?{{else}}name a directory, starting at the root of the repository{{/if}}',
    },
    file: {
      problem: 'there is no value file {{path}}',
      effect,
      fix: '{{#if meant}}did you mean {{meant}}?{{else}}add the file, or remove the entry{{/if}}{{#if inRef}} (a $ref starts at the root of the repository, whatever the path of its source){{/if}}',
    },
    absolute: { problem: 'path {{path}} starts with /, which Argo CD refuses', effect, fix: 'write {{meant}}' },
    outside: {
      problem: '{{path}} lies outside the repository',
      effect,
      fix: 'name a place inside the repository',
    },
    ref: {
      problem: 'no source has ref: {{ref}}',
      effect,
      fix: '{{#if meant}}write ${{meant}}, or rename that ref{{else}}add a source with ref: {{ref}}{{/if}}',
    },
  },
  units: unitsOf('argo'),
  *checkUnit(unit, world) {
    for (const input of unit.sources.flatMap((source) => source.missing)) {
      const { at } = input;
      // If another parameter or revision could supply the input, the build recorded a gap and not a failure.
      if (!unit.failures.some((failure) => isSamePlace(failure.at, at.origin))) continue;
      yield { ...describe(input, unit, world.repository), at, unit, object: unit.declaration, subject: at };
    }
  },
});

function describe(input: MissingInput, unit: ArgoUnit, repository: RepositoryView) {
  if (input.is === 'ref') {
    const refs = unit.sources.flatMap(({ field }) => field.at('ref').string() || []);
    const only = onlySlipOf(input.ref, refs);
    const fix = respelling(input.at.within(`$${input.ref}/`), `$${input.ref}/`, only && `$${only}/`);
    return { message: 'ref', data: { ref: input.ref, meant: nearest(input.ref, refs) ?? refs[0] }, fix } as const;
  }
  const { is, path, base } = input;
  const written = input.at.string() ?? '';
  if (path === undefined) return { message: 'outside', data: { path: written } } as const;
  if (is === 'directory' && written.startsWith('/'))
    return { message: 'absolute', data: { path: written, meant: relativePath(base, path) } } as const;
  const found = nearestPath(repository, path, is);
  const start = /^(?:\$(?!ARGOCD_APP_)[\w-]+)?\//.exec(written)?.[0] ?? '';
  const meant = found && `${start}${relativePath(base, found)}`;
  const mended = found && respeltPath(repository, path, written);
  const fix = respelling(input.at, written, mended, !isPathOfAny(unit.cluster.world.units('argo'), mended));
  return { message: is, data: { path, meant, isFile: repository.kind(path) === 'file', inRef: start.length > 1 }, fix };
}
