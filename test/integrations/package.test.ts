import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ruleIds } from '../../scripts/lib/pages.mjs';
import { ROOT } from '../support/fixture.ts';
import { freshClone, INSTALL_TIMEOUT, shell } from '../support/project.ts';
import { git, makeDirectory, makeRepository } from '../support/repository.ts';
import { fluxApp } from '../support/samples.ts';

/** Of the text that the Apache Software Foundation publishes. */
const APACHE_SHA256 = 'cfc7749b96f63bd31c3c42b5c471bf756814053e847c10f3eb003417bc523d30';

it('packs its licences, a manual whose links work, and the address of its clone', { timeout: INSTALL_TIMEOUT }, () => {
  const [clone, directory] = [freshClone(), makeDirectory()];
  git(clone, 'remote', 'add', 'origin', 'https://me:hunter2@github.com/tools/synclint.git');
  git(clone, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(shell(clone, `tar -xzf "$(npm pack)" -C "${directory}"`)).toMatchObject({ status: 0 });
  const home = join(directory, 'package');
  const read = (file) => readFileSync(join(home, file), 'utf8');

  expect(createHash('sha256').update(read('LICENSE')).digest('hex')).toBe(APACHE_SHA256);
  expect(JSON.parse(read('package.json')).license).toBe('Apache-2.0');
  expect(read('NOTICE')).toMatch(/Kubernetes.*Flux.*Argo CD/s);
  expect(read('dist/THIRD-PARTY-LICENSES')).toContain('web-tree-sitter');

  const pages = readdirSync(home, { recursive: true }).filter((file) => file.endsWith('.md'));
  expect(pages).toEqual(expect.arrayContaining(ruleIds(ROOT).map((id) => `docs/rules/${id}.md`)));
  const linksOf = (page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
  expect([...new Set(pages.flatMap(linksOf))].filter((file) => !existsSync(join(home, file)))).toEqual([]);

  const cwd = makeRepository(fluxApp());
  expect(shell(cwd, `node "${home}/dist/cli.js" init`)).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, '.github/workflows/synclint.yaml'), 'utf8')).toContain(
    `uses: tools/synclint@${git(clone, 'rev-parse', 'HEAD')}`,
  );
  expect(read('dist/source.json')).not.toContain('hunter2');
});
