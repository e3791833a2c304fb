import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { memoryTree } from '../../src/host/tree.ts';
import { isUnknown, showUnknowns } from '../../src/model/unknown.ts';
import { makePipelines } from '../../src/scripts/make/makefile.ts';
import { Repository } from '../../src/snapshot/repository.ts';

function pipelines(files) {
  const names = Object.keys(files);
  const tree = memoryTree(new Map(names.map((name) => [name, Buffer.from(files[name])])));
  return makePipelines(new Repository({ tree, files: names }), names);
}
const commands = (files) =>
  pipelines(files).flatMap((pipeline) => pipeline.commands.filter(({ program }) => program === 'helm'));
const show = ({ text }) => (isUnknown(text) ? `?${showUnknowns(text)}` : text);
const words = (Makefile) => commands({ Makefile }).map(({ args }) => args.slice(1).map(show).join(' '));

describe('variables', () => {
  it.each([
    ['A = $(B)\nB = late', 'late'],
    ['B = early\nA := $(B)\nB = late', 'early'],
    ['A ?= a\nA ?= b', 'a'],
    ['A = a\nA += ${B}\nB = b', 'a b'],
    ['export A = a \\\n    b # c', 'a b'],
    ['A = $($(B)_X)\nB = C\nC_X = x', 'x'],
    ['A = all\ndeploy: A = own', 'own'],
    ['F = $(2) $(1)$(3)\nA = $(call F,a,$(call G,b))\nG = $1', 'b a'],
    ['A = $@', 'deploy'],
    ['define A\na\nendef', 'a'],
    ['A = $$HOME', '?$HOME'],
    ['', '?$(A)'],
    ['A = $(shell date)', '?$(shell date)'],
    ['A != date', '?$(A)'],
    ['A = a\nifdef CI\nA += b\nendif', '?$(A)'],
    ['A = $(A)', '?$(A)'],
  ])('%j', (head, expected) => expect(words(`${head}\ndeploy:\n\t@helm upgrade $(A)\n`)).toEqual([expected]));

  it('gives up on variables that double each other', () => {
    for (const operator of ['=', ':=']) {
      const doubling = Array.from({ length: 60 }, (_, n) => `X${n + 1} ${operator} $(X${n})$(X${n})`).join('\n');
      expect(words(`X0 = a\n${doubling}\ndeploy:\n\thelm upgrade $(X60)\n`)[0]).toMatch(/^\?/);
    }
  });
});

describe('recipes', () => {
  it('finds commands behind prefixes, variables, continuations and a semicolon', () => {
    const text =
      'HELM ?= $(CURDIR)/bin/helm\na: ; helm install a\nb: a\n\t-@$(HELM) install b \\\n\t  --wait\n\n# c\n\t@echo helm install c\n';
    expect(words(text)).toEqual(['a', 'b --wait']);
    expect(words(text.replaceAll('\n', '\r\n'))).toEqual(['a', 'b --wait']);
  });

  it('runs each line in its own shell, unless .ONESHELL', () => {
    const recipe = 'a:\n\tcd x && helm install a\n\thelm install b\n';
    const directories = (text) => commands({ 'ops/Makefile': text }).flatMap((command) => command.directories);
    expect(directories(recipe)).toEqual(['ops/x', 'ops']);
    expect(directories(`.ONESHELL:\n${recipe}`)).toEqual(['ops/x', 'ops/x']);
  });

  it("reads an included file once, with the Makefile's variables and directory", () => {
    const found = commands({
      Makefile: 'NAME = shop\ninclude mk/*.mk\n',
      'mk/helm.mk': 'a:\n\thelm install $(NAME)\n',
    });
    expect(found.map(({ args, directories }) => [args[1].text, args[1].origin.file, directories])).toEqual([
      ['shop', 'Makefile', ['.']],
    ]);
  });

  it('is a trial only if the target or a prerequisite starts a cluster', () => {
    const Makefile = 'up:\n\tkind create cluster\nload: up\ne2e: load\n\thelm install a\nprod:\n\thelm install b\n';
    expect(pipelines({ Makefile }).map(({ part, startsCluster }) => [part, startsCluster])).toEqual([
      ['e2e', true],
      ['prod', false],
    ]);
  });
});

describe('properties', () => {
  it('points at each flag, however many variables pass it on', () => {
    const step = fc.tuple(
      fc.constantFrom('=', ':=', '?=', '+='),
      fc.constantFrom('()', '{}'),
      fc.constantFrom(' ', ' \\\n\t'),
    );
    const property = fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      const lines = steps.map(
        ([operator, [open, close], gap], n) => `V${n + 1} ${operator} $${open}V${n}${close}${gap}--flag-${n}`,
      );
      const Makefile = `V0 =\n${lines.join('\n')}\na:\n\thelm install $(V${steps.length})\n`;
      const [{ args }] = commands({ Makefile });
      expect(args.slice(1).map(({ origin }) => Makefile.slice(origin.start, origin.end))).toEqual(
        steps.map((_, n) => `--flag-${n}`),
      );
    });
    fc.assert(property, { seed: 21, numRuns: 200 });
  });

  it('never throws, and points only into the file', () => {
    const tokens = [
      '\n',
      '\n\t',
      'helm install ',
      'A',
      ' ',
      '=',
      ':',
      '+=',
      '$(A)',
      '$(',
      '${',
      ')',
      '$',
      '\\\n',
      '#',
      ';',
      'define A',
      'endef',
      'ifeq',
      'endif',
      'include Makefile',
      '"',
      '\r\n',
    ];
    const property = fc.property(
      fc.string({ unit: fc.constantFrom(...tokens), maxLength: 30, size: 'max' }),
      (rest) => {
        const Makefile = `a:\n\thelm install $(A) ${rest}`;
        for (const { origin } of commands({ Makefile }).flatMap(({ args }) => args)) {
          expect(0 <= origin.start && origin.start <= origin.end && origin.end <= Makefile.length).toBe(true);
        }
      },
    );
    fc.assert(property, { seed: 22, numRuns: 500 });
  });
});
