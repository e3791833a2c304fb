import schema from '../../schemas/config.json' with { type: 'json' };
import { resolvePath } from '../base/path.ts';
import type { ToolName } from '../deployers/index.ts';
import type { FileTree } from '../host/tree.ts';
import { Field, isMapping } from '../model/field.ts';
import { startOf } from '../model/origin.ts';
import { withEntries } from '../model/write.ts';
import type { Config } from './config.ts';
import { unknownRule } from './rule-names.ts';
import { isSchemaUrl, splitTemplate } from './schemas/location.ts';
import { SettingsFile } from './settings-file.ts';

export interface ConfigFile {
  readonly isRoot: boolean;
  /** `directory` is where its paths start in `tree`. */
  resolve(tree: FileTree, directory: string): Config;
}

/** Checks a configuration against the schema. `name` is for messages, and `file` is its place in the file tree. */
export function readConfig(text: string, name: string, file: string): ConfigFile {
  const settings = new SettingsFile(text, name, file);
  const [first = new Field({}, startOf(file)), second] = settings.documents;
  if (second) throw settings.error(second, 'the configuration must be one YAML document');
  // A key with nothing under it, as when its entries are commented out, is as good as absent.
  const empty = first.entries().filter(([key, field]) => field.value === null && key in schema.properties);
  const removed = empty.map(([key, field]) => [key, new Field(undefined, field.origin)] as const);
  const document = isMapping(first.value) ? withEntries(first, removed) : first;
  settings.validate(document, schema);
  return {
    isRoot: document.at('root').value === true,
    resolve: (tree, directory) => resolveConfig(settings, document, tree, directory),
  };
}

function resolveConfig(settings: SettingsFile, document: Field, tree: FileTree, directory: string): Config {
  const pathOf = (field: Field): string => {
    const written = (field.string() ?? '').replaceAll('\\', '/');
    const path = resolvePath(directory, written);
    if (path === undefined) throw settings.error(field, `${written} lies outside the repository`);
    return path;
  };
  const existing = (field: Field): string => {
    if (field.string()?.startsWith('/') || !tree.kind(pathOf(field))) {
      throw settings.error(field, `there is no ${field.string()} in the repository`);
    }
    return pathOf(field);
  };
  const schemasAt = (field: Field): Config['schemas'][number] => {
    const entry = field.string() ?? '';
    if (isSchemaUrl(entry)) return { url: entry };
    const { directory: fixed, template } = splitTemplate(entry);
    return { path: existing(new Field(fixed, field.origin)), template };
  };
  const mapValues = <T>(field: Field, read: (value: Field) => T) =>
    Object.fromEntries(field.entries().map(([key, value]) => [key, read(value)]));
  const deployerIn = (field: Field) => field.at('deployer').value as ToolName | undefined;
  const ignores = document.at('ignore').items();

  return {
    exclude: document.at('exclude').items().map(pathOf),
    rules: mapValues(document.at('rules'), (level) => level.value as Config['rules'][string]),
    ignore: ignores.map((entry) => ({
      rule: entry.at('rule').string() ?? '',
      path: entry.at('path').present ? pathOf(entry.at('path')) : undefined,
      object: entry.at('object').string(),
      at: entry.at('rule').origin,
    })),
    failOn: document.at('failOn').value as Config['failOn'],
    baseline: document.at('baseline').value === false ? false : document.at('baseline').string()?.replaceAll('\\', '/'),
    deployer: deployerIn(document),
    versions: mapValues(document.at('versions'), (version) => settings.written(version)),
    sources: mapValues(document.at('sources'), existing),
    variables: mapValues(document.at('variables'), (set) => mapValues(set, (value) => settings.written(value))),
    charts: document
      .at('charts')
      .items()
      .map((chart) => ({
        path: existing(chart.at('path')),
        values: chart.at('values').items().map(existing),
        deployer: deployerIn(chart),
      })),
    schemas: document.at('schemas').items().map(schemasAt),
    customRules: document.at('customRules').items().map(pathOf),
    checkRules(known) {
      const ignored = ignores.map((entry) => [entry.at('rule').string() ?? '', entry.at('rule')] as const);
      for (const [name, field] of [...document.at('rules').entries(), ...ignored]) {
        const complaint = unknownRule(name, known);
        if (complaint) throw settings.error(field, complaint);
      }
    },
  };
}
