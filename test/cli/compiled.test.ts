import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { CLI, runBuilt } from '../support/built.ts';
import { ROOT } from '../support/fixture.ts';
import { makeDirectory, makeRepository } from '../support/repository.ts';

const DEMO = join(ROOT, 'fixtures/demo');

it('starts from bytecode that V8 takes', () => {
  const spy = `import vm from 'node:vm';
    import { syncBuiltinESMExports } from 'node:module';
    vm.Script = class extends vm.Script {
      constructor(text, options) {
        super(text, options);
        if (options?.cachedData) process.stderr.write('rejected: ' + this.cachedDataRejected + '\\n');
      }
    };
    syncBuiltinESMExports();`;
  const directory = makeDirectory({ 'spy.mjs': spy });
  const nodeOptions = ['--import', pathToFileURL(join(directory, 'spy.mjs')).href];
  expect(runBuilt(DEMO, ['rules'], { nodeOptions }).stderr).toBe('rejected: false\n');
});

it('reports the same under a Node that it has no bytecode for', () => {
  const home = makeDirectory({ 'package.json': '{"type": "module"}' });
  cpSync(join(ROOT, 'dist'), join(home, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.bin') });
  const [compiled, plain] = [CLI, join(home, 'dist/cli.js')].map((cli) =>
    runBuilt(DEMO, ['--no-cache', '--format', 'line'], { cli }),
  );
  expect(compiled.stdout).toContain('error');
  expect(plain).toMatchObject({ stdout: compiled.stdout, status: compiled.status });
});

it('loads the parser of Terraform, which is WebAssembly beside the bundle', () => {
  const cwd = makeRepository({
    'main.tf': 'resource "helm_release" "shop" {\n  name = "shop"\n  chart = "./shop"\n}\n',
  });
  const { stdout, stderr } = runBuilt(cwd, ['graph']);
  expect([stdout, stderr]).toEqual([expect.stringContaining('helm_release.shop'), '']);
});

it.each(['--watch', '-w'])('reaches the watcher with %s, though the compiled command lacks it', (flag) => {
  expect(runBuilt(DEMO, [flag, '-']).stderr).toContain('standard input cannot be watched');
});
