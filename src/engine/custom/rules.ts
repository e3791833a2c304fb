/** Compiles the user's YAML rules into rules that the engine runs like the built-in ones. */

import picomatch from 'picomatch';
import schema from '../../../schemas/rule.json' with { type: 'json' };
import { isYamlFile } from '../../base/path.ts';
import { causeOf, rethrowIfFatal, UsageError } from '../../host/errors.ts';
import { withinTime } from '../../host/time-limit.ts';
import { onUserFile } from '../../host/user-files.ts';
import { type Field, isMapping } from '../../model/field.ts';
import { levels } from '../../model/level.ts';
import type { KubeObject } from '../../model/object.ts';
import type { RulePage } from '../../model/result.ts';
import { defineRule, type Report, type Rule } from '../../model/rule.ts';
import type { DeployerName, Unit } from '../../model/world.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { pathMatcher } from '../globs.ts';
import { checkMessage, fillMessage } from '../messages.ts';
import type { Project } from '../project.ts';
import { SettingsFile } from '../settings-file.ts';
import {
  CEL_VARIABLES,
  type Condition,
  celCondition,
  parsePath,
  schemaCondition,
  unknownVariableIn,
} from './conditions.ts';

/** The time that one rule may take for all objects. A schema's references or a message's loops can multiply without end. */
const TIME_LIMIT_S = 10;

export interface CustomRule {
  readonly rule: Rule;
  readonly page: RulePage;
}

export function readCustomRules(project: Project, repository: Repository): CustomRule[] {
  const files = project.config.customRules.flatMap((glob) => {
    const matching = project.allFiles
      .filter((file) => isYamlFile(file) || file.endsWith('.json'))
      .filter(pathMatcher([glob]));
    if (!matching.length) throw new UsageError(`customRules: no file matches ${project.shownPath(glob)}`);
    return matching;
  });
  const rules = new Map<string, CustomRule>();
  for (const file of new Set(files)) {
    const name = project.shownPath(file);
    const settings = new SettingsFile(
      onUserFile(name, () => repository.text(file)),
      name,
    );
    for (const definition of settings.documents.flatMap((document) =>
      Array.isArray(document.value) ? document.items() : [document],
    )) {
      const custom = compile(settings, definition);
      if (rules.has(custom.rule.id))
        throw settings.error(definition.at('id'), `rule ${custom.rule.id} is defined twice`);
      rules.set(custom.rule.id, custom);
    }
  }
  return [...rules.values()];
}

function compile(settings: SettingsFile, definition: Field): CustomRule {
  settings.validate(definition, schema);
  const text = (key: string) => definition.at(key).string()?.trim();
  const orError = <T>(key: string, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      rethrowIfFatal(error);
      throw settings.error(definition.at(key), `${key} is not valid: ${causeOf(error).replace(/\n.*\n.*\n/, ' ')}`);
    }
  };
  for (const key of ['message', 'advice']) orError(key, () => checkMessage(text(key) ?? ''));
  const [jsonSchema, cel] = [definition.at('schema').value, text('cel')];
  if (isMapping(jsonSchema) === (cel !== undefined))
    throw settings.error(definition.at('id'), 'a rule needs one of schema and cel');
  const condition = isMapping(jsonSchema)
    ? orError('schema', () => schemaCondition(jsonSchema))
    : orError('cel', () => celCondition(cel ?? ''));
  const unknown = cel && unknownVariableIn(cel);
  if (unknown) {
    const message = `cel names the unknown variable "${unknown}"; the variables are ${CEL_VARIABLES.join(' and ')}`;
    throw settings.error(definition.at('cel'), message, unknown);
  }

  const id = text('id') ?? '';
  const level = levels.find((known) => known === text('level')) ?? 'warning';
  const summary = text('summary') ?? id;
  const description = text('description') ?? summary;
  const deployers = globsOf(definition.at('match', 'deployer')) as DeployerName[];
  const matches = matcher(definition.at('match'));
  const rule = defineRule({
    id,
    level,
    messages: { breach: { problem: '{{message}}', fix: '{{advice}}' } },
    guard(runChecks) {
      const hasFinished = withinTime(TIME_LIMIT_S * 1000, () => {
        runChecks();
        return true;
      });
      if (!hasFinished)
        throw settings.error(definition.at('id'), `rule ${id} took longer than the limit of ${TIME_LIMIT_S} s`);
    },
    objects: (world) =>
      world.units(...deployers).flatMap((unit) =>
        objectsWithRoot(unit)
          .filter(matches)
          .map((object) => ({ object, unit })),
      ),
    checkObject: ({ object, unit }) =>
      orError(cel === undefined ? 'schema' : 'cel', () => [...breaches(definition, condition, unit, object)]),
  });
  return { rule, page: { id, level, summary, description, markdown: `# ${summary}\n\n${description}\n` } };
}

/** No unit applies the declaration of a root, so it is checked together with the root's own objects. */
function objectsWithRoot({ parent, declaration, cluster, objects }: Unit): readonly KubeObject[] {
  return parent || !declaration || cluster.ownerOf(declaration) ? objects : [declaration, ...objects];
}

function* breaches(
  definition: Field,
  condition: Condition,
  unit: Unit,
  object: KubeObject,
): Generator<Report<'breach'>> {
  const [each, at] = [definition.at('each').string(), definition.at('at').string()];
  const selves = each === undefined ? [object] : object.at(...parsePath(each)).items();
  for (const self of selves) {
    for (const breach of condition(self, object)) {
      const field = at === undefined ? breach.field : self.at(...parsePath(at));
      if (field.unknown || breach.field.unknown) continue;
      const fill = (key: string) =>
        fillMessage(
          definition.at(key).string()?.trim() ?? '',
          messageData(unit, object, self, field, breach.detail),
          false,
        );
      yield {
        message: 'breach',
        data: { message: fill('message'), advice: fill('advice') },
        at: field,
        unit,
        object,
        subject: field,
      };
    }
  }
}

function messageData(unit: Unit, object: KubeObject, self: Field, field: Field, detail: string): object {
  const { kind, name, namespace, group } = object;
  const facts = { kind, name, namespace, group, detail, unit: unit.label, deployer: unit.deployer };
  // A message is printed, so it gets only the metadata of a Secret.
  if (object.is('', 'Secret')) return { ...facts, object: { metadata: object.at('metadata').value } };
  return { ...facts, object: object.value, self: self.value, value: field.text() };
}

const globsOf = (field: Field): string[] =>
  (Array.isArray(field.value) ? field.items() : [field]).flatMap((glob) => glob.string() ?? []);

function matcher(match: Field): (object: KubeObject) => boolean {
  const tests = (['group', 'kind', 'name', 'namespace'] as const).flatMap((key) => {
    const globs = globsOf(match.at(key));
    const isMatch = picomatch(globs.filter(Boolean), { dot: true });
    return globs.length
      ? [(object: KubeObject) => (object[key] ? isMatch(object[key]) : globs.includes('') || globs.includes('*'))]
      : [];
  });
  return (object) => tests.every((test) => test(object));
}
