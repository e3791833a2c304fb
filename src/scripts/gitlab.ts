import { getOrMake } from '../base/collections.ts';
import { DOUBLESTAR, globMatcher } from '../base/glob.ts';
import { isYamlFile, resolvePath } from '../base/path.ts';
import type { Repository } from '../snapshot/repository.ts';
import { mentionsHelm } from './files.ts';
import { imagePin } from './helm-version.ts';
import type { Pipeline } from './pipeline.ts';
import { ExpansionBudget } from './shell/budget.ts';
import { absolute } from './shell/directories.ts';
import { Excerpt, joinLines } from './shell/excerpt.ts';
import { commandsIn } from './shell/script.ts';
import { YamlNode } from './yaml-node.ts';

/** Definitions that GitLab merges into one. An earlier one overrides a later one. */
type Layers = readonly YamlNode[];

const KEYWORDS = new Set(['default', 'include', 'stages', 'variables', 'workflow']);
/** GitLab's own limits on includes, and on the nesting of `extends` and of scripts. */
const MAX_FILES = 150;
const MAX_NESTING = 11;
/** Our own limits, for lists and variables that refer to each other so often that they grow exponentially. */
const MAX_LINES = 2000;
const MAX_REFERENCES = 64;

export function gitlabPipelines(repository: Repository, file: string): Pipeline[] {
  const configuration = new Configuration(filesFrom(repository, file));
  return configuration.jobNames().flatMap((name) => configuration.pipelineOf(name) ?? []);
}

/** A file and its local includes. A file beats what it includes, and a later include beats an earlier one. */
function filesFrom(repository: Repository, file: string, seen = new Set<string>()): YamlNode[] {
  const text = seen.has(file) || seen.size > MAX_FILES ? undefined : repository.textOf(file);
  if (text === undefined) return [];
  seen.add(file);
  const root = YamlNode.parse(Excerpt.ofFile(file, text));
  const included = root
    .at('include')
    .oneOrMany()
    .flatMap((entry) => filesMatching(repository, entry.string() ?? entry.at('local').string()));
  return [root, ...included.toReversed().flatMap((other) => filesFrom(repository, other, seen))];
}

function filesMatching(repository: Repository, written: string | undefined): string[] {
  const path = written && !written.includes('://') ? resolvePath('.', `./${written}`) : undefined;
  if (!path?.includes('*')) return path ? [path] : [];
  // In GitLab `**.yml` reaches into directories.
  const matches = globMatcher(path.replace(/\*\*(?=[^/])/, '**/*'), DOUBLESTAR);
  return repository.files.filter((file) => isYamlFile(file) && matches(file));
}

const within = (layers: Layers, ...path: string[]): Layers =>
  layers.map((layer) => layer.at(...path)).filter((node) => node.present);

class Configuration {
  readonly #files: Layers;
  readonly #budget = new ExpansionBudget();
  readonly #jobs = new Map<string, Layers>();

  constructor(files: Layers) {
    this.#files = files;
  }

  jobNames(): string[] {
    const names = new Set(this.#files.flatMap((file) => [...file.entries().keys()]));
    return [...names].filter((name) => !name.startsWith('.') && !KEYWORDS.has(name));
  }

  pipelineOf(name: string): Pipeline | undefined {
    const job = this.#layersOf(name);
    const [script] = within(job, 'script');
    const withDefaults = [...job, ...within(this.#files, 'default'), ...this.#files];
    const [before] = within(withDefaults, 'before_script');
    const budget = { lines: MAX_LINES };
    const [first, ...others] = [before, script].flatMap((node) => (node ? this.#linesOf(node, budget) : []));
    if (!script || !first) return undefined;
    const text = joinLines(first, others).replace(/\$\[\[.{0,200}?\]\]/g, (input) => input.unresolved());
    if (!mentionsHelm(text.text)) return undefined;
    const [image] = within(withDefaults, 'image');
    const imageName = image?.text() ?? image?.at('name').text();
    return {
      file: (others.at(-1) ?? first).origin.file,
      part: name,
      commands: commandsIn(text, { directories: ['.'], environment: (key) => this.#variable(job, key, first) }),
      pin: imagePin(imageName && this.#expand(job, imageName)),
    };
  }

  /** A job's definitions, then those of what it extends. */
  #layersOf(name: string, depth = 0): Layers {
    return getOrMake(this.#jobs, name, () => {
      this.#jobs.set(name, []);
      const own = within(this.#files, name);
      const parents = depth < MAX_NESTING ? (within(own, 'extends')[0]?.oneOrMany() ?? []) : [];
      const inherited = parents.toReversed().flatMap((parent) => this.#layersOf(parent.string() ?? '', depth + 1));
      return [...new Set([...own, ...inherited])];
    });
  }

  /** What a `!reference` names, or else the node itself. */
  #resolve(node: YamlNode): Layers {
    if (node.tag !== '!reference') return [node];
    const [name = '', ...path] = node.items().map((item) => item.string() ?? '');
    return within(this.#layersOf(name), ...path);
  }

  #linesOf(node: YamlNode, budget: { lines: number }, depth = 0): Excerpt[] {
    if (--budget.lines < 0 || depth > 2 * MAX_NESTING) return [];
    const line = node.text();
    if (line) return [line];
    const inner = node.tag === '!reference' ? this.#resolve(node).slice(0, 1) : node.items();
    return inner.flatMap((item) => this.#linesOf(item, budget, depth + 1));
  }

  #variable(job: Layers, name: string, use: Excerpt, budget = { references: MAX_REFERENCES }): Excerpt | undefined {
    if (name === 'CI_PROJECT_DIR') return use.becomes(absolute('.'));
    if (--budget.references < 0 || this.#dependsOnRun(job, name)) return use.becomes(`$${name}`).unresolved();
    const mappings = within([...job, ...this.#files], 'variables').flatMap((node) => this.#resolve(node));
    const [node] = within(mappings, name).flatMap((found) => this.#resolve(found));
    const value = node?.text() ?? node?.at('value').text();
    return value && this.#expand(job, value, budget);
  }

  /** Whether a rule or a matrix sets a variable. */
  #dependsOnRun(job: Layers, name: string): boolean {
    const rules = [...within(job, 'rules'), ...within(this.#files, 'workflow', 'rules')].flatMap((list) =>
      list.items(),
    );
    const matrix = within(job, 'parallel', 'matrix').flatMap((list) => list.items());
    return within([...within(rules, 'variables'), ...matrix], name).length > 0;
  }

  #expand(job: Layers, text: Excerpt, budget = { references: MAX_REFERENCES }): Excerpt {
    return text.replace(/\$(?:\$|(\w+)|\{(\w+)\}|\[\[.{0,200}?\]\])/g, (reference, [bare, braced]) => {
      if (reference.text === '$$') return reference.becomes('$');
      const value = this.#variable(job, bare ?? braced ?? '', reference, budget);
      return this.#budget.substitute(reference, value);
    });
  }
}
