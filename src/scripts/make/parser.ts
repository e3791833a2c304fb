import { getOrMake } from '../../base/collections.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { filesNamed } from '../shell/directories.ts';
import { Excerpt, joinLines, withoutCarriageReturns } from '../shell/excerpt.ts';
import { indexOutsideReferences, type MakeAssignment, MakeVariables } from './variables.ts';

export interface MakeRule {
  readonly file: string;
  readonly targets: readonly Excerpt[];
  readonly prerequisites: readonly string[];
  readonly recipe: Excerpt[];
}

const ASSIGNMENT = /^(?:(?:export|override|private) +){0,3}([^\s:=+?!#]+)[ \t]*(:{0,3}=|[?+!]=)[ \t]*/;
const DEFINE = /^(?:(?:export|override) +){0,2}define[ \t]+([^\s:=+?]+)[ \t]*(:{0,2}=|[?+]=)?/;

/** A Makefile with the files that it includes. */
export class Makefile {
  readonly rules: MakeRule[] = [];
  readonly files = new Set<string>();
  readonly variables: MakeVariables;
  /** The assignments that hold only for one target. */
  readonly targetAssignments = new Map<string, MakeAssignment[]>();
  readonly #repository: Repository;
  readonly #directory: string;
  #conditions = 0;
  #rule: MakeRule | undefined;

  constructor(repository: Repository, file: string, directory: string) {
    this.#repository = repository;
    this.#directory = directory;
    this.variables = new MakeVariables(directory);
    this.#read(file);
  }

  #read(file: string): void {
    const text = this.files.has(file) ? undefined : this.#repository.textOf(file);
    if (text === undefined) return;
    this.files.add(file);
    const lines = logicalLines(withoutCarriageReturns(Excerpt.ofFile(file, text)));
    for (const line of lines) {
      if (line.text.startsWith('\t') && this.#rule) this.#rule.recipe.push(line.slice(1));
      else this.#statement(file, statementIn(line), lines);
    }
    this.#rule = undefined;
  }

  #statement(file: string, line: Excerpt, following: Iterator<Excerpt>): void {
    const [keyword = ''] = /^[-\w]*(?=[\s(]|$)/.exec(line.text) ?? [];
    if (/^ifn?(eq|def)$/.test(keyword)) this.#conditions++;
    else if (keyword === 'endif') this.#conditions = Math.max(this.#conditions - 1, 0);
    else if (line.text && keyword !== 'else') {
      this.#rule = undefined;
      const assignment = definitionIn(line, following) ?? assignmentIn(line);
      if (assignment) this.variables.assign(assignment, this.#conditions > 0);
      else if (/^[-s]?include$/.test(keyword)) this.#include(line.slice(keyword.length));
      else this.#startRule(file, line);
    }
  }

  #include(names: Excerpt): void {
    for (const name of this.#words(names)) {
      for (const file of filesNamed(this.#repository, name.text, this.#directory)) this.#read(file);
    }
  }

  #startRule(file: string, line: Excerpt): void {
    const colon = indexOutsideReferences(line.text, ':');
    if (colon < 0) return;
    const targets = this.#words(line.slice(0, colon));
    const rest = line.slice(colon + (line.text[colon + 1] === ':' ? 2 : 1)).trim();
    const assignment = assignmentIn(rest);
    if (assignment) {
      for (const { text } of targets) getOrMake(this.targetAssignments, text, () => []).push(assignment);
      return;
    }
    const semicolon = indexOutsideReferences(rest.text, ';');
    const prerequisites = this.#words(semicolon < 0 ? rest : rest.slice(0, semicolon)).map(({ text }) => text);
    this.#rule = { file, targets, prerequisites, recipe: semicolon < 0 ? [] : [rest.slice(semicolon + 1)] };
    this.rules.push(this.#rule);
  }

  #words(text: Excerpt): Excerpt[] {
    return this.variables.expand(text).matches(/\S+/g);
  }
}

/** Lines, each with those that a backslash joins to it. */
function* logicalLines(file: Excerpt): Generator<Excerpt> {
  let start = 0;
  for (const { index } of `${file.text}\n`.matchAll(/(?<!\\)\n/g)) {
    yield file.slice(start, index);
    start = index + 1;
  }
}

/** Outside a recipe, a continued line is one line and `#` starts a comment. */
function statementIn(line: Excerpt): Excerpt {
  const joined = line.replace(/\\\n\s*/g, (found) => found.becomes(' '));
  const comment = joined.text.search(/(?<!\\)#/);
  return (comment < 0 ? joined : joined.slice(0, comment)).trim();
}

function assignmentIn(line: Excerpt): MakeAssignment | undefined {
  const [head, name = '', operator = ''] = ASSIGNMENT.exec(line.text) ?? [];
  return head === undefined ? undefined : { name, operator, value: line.slice(head.length) };
}

function definitionIn(line: Excerpt, following: Iterator<Excerpt>): MakeAssignment | undefined {
  const [, name, operator = '='] = DEFINE.exec(line.text) ?? [];
  if (name === undefined) return undefined;
  const body: Excerpt[] = [];
  for (let next = following.next(); !next.done && !/^\s*endef\b/.test(next.value.text); next = following.next())
    body.push(next.value);
  const [first = line.slice(0, 0), ...others] = body;
  return { name, operator, value: joinLines(first, others) };
}
