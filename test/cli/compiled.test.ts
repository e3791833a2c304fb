import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { CLI } from '../support/built.ts';
import { ROOT } from '../support/fixture.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';

const node = (...args) => spawnSync(process.execPath, args, { cwd: join(ROOT, 'fixtures/demo'), encoding: 'utf8' });

it('starts from bytecode that V8 takes', () => {
  const spy = `import vm from 'node:vm';
    import { syncBuiltinESMExports } from 'node:module';
    vm.Script = class extends vm.Script {
      constructor(text, options) {
        super(text, options);
        if (options?.cachedData) console.error('rejected:', this.cachedDataRejected);
      }
    };
    syncBuiltinESMExports();`;
  const directory = makeDirectory({ 'spy.mjs': spy });
  expect(node('--import', pathToFileURL(join(directory, 'spy.mjs')).href, CLI, 'rules').stderr).toBe(
    'rejected: false\n',
  );
});

it('reports the same under a Node that it has no bytecode for', () => {
  const home = makeDirectory({ 'package.json': '{"type": "module"}' });
  cpSync(join(ROOT, 'dist'), join(home, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.bin') });
  const [compiled, plain] = [CLI, join(home, 'dist/cli.js')].map((cli) => node(cli, '--no-cache', '--format', 'line'));
  expect(compiled.stdout).toContain('error');
  expect(plain).toMatchObject({ stdout: compiled.stdout, status: compiled.status });
});

it('loads the parser of Terraform, which is WebAssembly beside the bundle', () => {
  const cwd = makeRepository({
    'main.tf': 'resource "helm_release" "shop" {\n  name = "shop"\n  chart = "./shop"\n}\n',
  });
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'graph'], { cwd, encoding: 'utf8' });
  expect([stdout, stderr]).toEqual([expect.stringContaining('helm_release.shop'), '']);
});

it.each(['--watch', '-w'])('reaches the watcher with %s, though the compiled command lacks it', (flag) => {
  expect(node(CLI, flag, '-').stderr).toContain('standard input cannot be watched');
});
