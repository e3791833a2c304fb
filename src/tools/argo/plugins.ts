import { memoize } from '../../base/collections.ts';
import { basename, dirname, isYamlFile } from '../../base/path.ts';
import { nearest } from '../../base/spelling.ts';
import type { ArgoSource } from '../../model/units/argo.ts';
import type { RepositoryView } from '../../model/world.ts';
import { isIgnoredByGit } from '../git/ignore.ts';

const DISCOVER = /^[ \t]*discover:\s+(?:#.*\s+)?(?:\{\s*)?(?:fileName|find):/m;

/** Whether some config management plugin picks its own sources, and so could take one that looks like plain files. */
export const hasDiscoveringPlugin = memoize((repository: RepositoryView): boolean =>
  repository.files.some((file) => isYamlFile(file) && DISCOVER.test(repository.textOf(file) ?? '')),
);

/** As a manifest, in `argocd-cm`, or in the values of Argo CD's chart. */
const DEFINITION = /^[ \t]*generate:\s+(?:#.*\s+)?(?:\{\s*)?(?:command|args):/m;
const SCRIPT = /(?:\.(?:sh|bash|py|mk)|(?:^|\/)(?:Makefile|Dockerfile|Containerfile))$/;
/** What another tool turns into manifests. */
const RAW_INPUT = /^(?:Chart\.yaml|helmfile\..*|.*\.(?:jsonnet|cue))$/;
/** Output that goes to a file whose name is a variable. */
const COMPUTED_OUTPUT = /(?:>|\s-o|--output(?:-dir)?)[\s=]*["']?[\w./-]*\$/;

const definitionsIn = memoize((repository: RepositoryView): string[] =>
  repository.files
    .filter(isYamlFile)
    .map((file) => repository.textOf(file) ?? '')
    .filter((text) => text.includes('generate:') && DEFINITION.test(text)),
);

/** Whether the plugin of a source could make `path` before it runs kustomize. */
export function mayWrite(repository: RepositoryView, source: ArgoSource, path: string): boolean {
  if (isIgnoredByGit(repository, path)) return true;
  const name = basename(path);
  const plugin = source.field.at('plugin');
  const definitions = definitionsIn(repository).filter((text) => text.includes(plugin.at('name').text() ?? ''));
  const scripts = repository.files
    .filter((file) => SCRIPT.test(file))
    .filter((file) => {
      const isBeside = dirname(file) === source.directory || dirname(file) === dirname(path);
      return isBeside || definitions.some((text) => text.includes(basename(file)));
    });
  const code = [...definitions, ...scripts.map((file) => repository.textOf(file) ?? ''), JSON.stringify(plugin.value)];
  if (code.some((text) => text.split(/[^\w.-]+/).includes(name) || COMPUTED_OUTPUT.test(text))) return true;
  const siblings = repository.files.filter((file) => dirname(file) === dirname(path)).map((file) => basename(file));
  if (siblings.some((sibling) => isSourceOf(sibling, name))) return true;
  const isSlip = nearest(name, siblings) !== undefined;
  return !definitions.length && !isSlip && siblings.some((sibling) => RAW_INPUT.test(sibling));
}

/** `secret.enc.yaml`, `secret.yaml.tmpl` and `secret.jsonnet` may each become `secret.yaml`. */
function isSourceOf(sibling: string, name: string): boolean {
  const [stem] = name.split('.');
  return sibling.startsWith(`${stem}.`) && !/^\.(?:ya?ml|json)$/.test(sibling.slice(stem?.length));
}
