import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { makeDirectory } from '../../support/repository.ts';
import { withWorld } from '../../support/run.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { ECHO } from './units.ts';

const FILES = { ...ECHO, 'a.yaml': 'word: a\nmap: {a: b}\nlist: [a]\n', 'text.txt': '{a,b\\c}\n' };

describeWith('helm', 'a command gives the values that Helm does, or fails with it', () => {
  it.each([
    ['--set-file', 'map.oidc\\.config=text.txt', false],
    ['--set', 'word.a=1', true],
    ['--set', 'word[0]=1', true],
    ['--set', 'map[0]=1', true],
    ['--set', 'list.a=1', true],
    ['--set', 'list[0].a=1', false],
    ['--set', 'new=1,new.a=2', true],
    ['--set', 'map=1', false],
  ])('%s %s', async (flag, assignment, fails) => {
    const args = ['shop', 'charts/shop', '-f', 'a.yaml', flag, assignment];
    const cwd = makeDirectory(FILES);
    const options = { cwd, env: { HOME: cwd }, encoding: 'utf8', timeout: PROGRAM_TIMEOUT };
    const real = spawnSync(toolPath('helm'), ['template', ...args], options);
    const script = `helm install '${args.join("' '")}'\n`;
    const [unit] = await withWorld({ ...FILES, 'deploy.sh': script }, (world) => world.units('helm'));

    expect([real.status, unit.failures.length]).toEqual(fails ? [1, 1] : [0, 0]);
    expect(unit.objects[0]?.at('data').value).toEqual(parse(real.stdout)?.data);
  });
});
