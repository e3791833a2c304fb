import { describe, expect, it } from 'vitest';
import { briefly, lintFiles } from '../../support/run.ts';
import { CHART, ECHO, unitsIn } from './units.ts';

const REMOTE = 'oci://ghcr.io/acme/shop';
const script = (...lines) => ({ 'deploy.sh': `${lines.join('\n')}\n` });
const upgrades = (...flags) => script(...flags.map((each) => `helm upgrade shop ${REMOTE} ${each}`));

describe('commands', () => {
  it('knows which actions a command can run', async () => {
    const units = await unitsIn(
      script(
        `helm install a ${REMOTE}`,
        `helm -n shop upgrade b ${REMOTE}`,
        `helm upgrade -in shop c ${REMOTE} --dry-run=none`,
        `helm install -g ${REMOTE}`,
        `helm upgrade e ${REMOTE} --dry-run`,
        `helm diff upgrade f ${REMOTE}`,
        'helm plugin install x',
        'helm install --help',
      ),
    );
    expect(units.map(({ name, namespace, actions }) => [name, namespace, actions])).toEqual([
      ['a', 'default', 'install'],
      ['b', 'shop', 'upgrade'],
      ['c', 'shop', 'install,upgrade'],
      ['release-name', 'default', 'install'],
    ]);
  });

  it('reads the wait flags', async () => {
    const units = await unitsIn(
      upgrades(
        '--wait=false',
        '--wait=hookOnly',
        '--wait=legacy --timeout=1h',
        '--wait=false --atomic',
        '--wait --wait=false --timeout $T',
      ),
    );
    expect(units.map(({ waits, waiter, timeout }) => [waits, waiter, timeout])).toEqual([
      [undefined, 'watcher', 300],
      [undefined, 'watcher', 300],
      ['deploy.sh:3 --wait=legacy', 'legacy', 3600],
      ['deploy.sh:4 --atomic', 'watcher', 300],
      [undefined, 'watcher', undefined],
    ]);
  });

  it('tells an unresolved operand or value from what may hold flags', async () => {
    const units = await unitsIn(
      script(
        'helm upgrade $NAME $CHART -n $NS --set a=$B',
        `helm upgrade $FLAGS shop ${REMOTE}`,
        'helm upgrade shop $CHART $FLAGS',
        'helm upgrade shop "$@"',
        `helm upgrade shop ${REMOTE} --wait=$WAIT`,
      ),
    );
    expect(units.map(({ name, chart, flagsUnknown }) => [name, chart, flagsUnknown])).toEqual([
      ['release-name', 'unknown', false],
      ['shop', 'remote', true],
      ['shop', 'unknown', true],
      ['shop', 'unknown', true],
      ['shop', 'remote', true],
    ]);
    expect(units[0].gaps).toEqual([
      'chart $CHART is not resolved',
      'a value that --set gives to a is not resolved',
      'the release name $NAME is not resolved',
      'the namespace $NS is not resolved',
    ]);
  });

  it('goes on past a script that is nested too deeply', async () => {
    const deep = `helm install a ${'$('.repeat(20_000)}${')'.repeat(20_000)}`;
    const result = await lintFiles({ 'deep.sh': deep, ...upgrades('--timeout 5') });
    expect(briefly(result)).toEqual(['error helm/flag-invalid deploy.sh:1']);
    expect(result.gaps.map(({ reason }) => reason)).toContain(
      'the commands of deep.sh are nested too deeply to be read',
    );
  });

  it('finds scripts by their first line, and passes over other text', async () => {
    const line = `helm install a ${REMOTE}\n`;
    const files = {
      'bin/ship': `#!/usr/bin/env bash\n${line}`,
      'bin/tool': `#!/usr/bin/python\n${line}`,
      'README.md': line,
      'x.sh.j2': `#!/bin/sh\n${line}`,
    };
    expect((await unitsIn(files)).map(({ label }) => label)).toEqual(['helm install a (bin/ship)']);
  });
});

describe('the version', () => {
  const command = { 'ops/deploy.sh': `HELM_VERSION=v3.10.1\nhelm upgrade shop ${REMOTE} --server-side=false\n` };
  it.each([
    [{ '.tool-versions': 'helmfile 1.1.0\nhelm 3.14.4\n' }, '.tool-versions:2 3.14.4'],
    [
      { '.tool-versions': 'helm 3.14.4\n', 'ops/mise.toml': '[tools]\n"aqua:helm/helm" = "4.1"\n' },
      'ops/mise.toml:2 4.1',
    ],
    [{ 'mise.toml': '[tools]\nhelm = { version = "3" }\n' }, 'mise.toml:2 3'],
    [{ 'aqua.yaml': 'packages:\n  - name: helm/helm@v3.12.0\n' }, 'aqua.yaml:2 3.12.0'],
    [{ 'mise.toml': '[tools]\nhelm = "latest"\n' }, 'ops/deploy.sh:1 3.10.1'],
    [{ 'ops/deploy.sh': `helm upgrade shop ${REMOTE} --recreate-pods\n` }, 'ops/deploy.sh:1 --recreate-pods'],
    [
      {
        '.tool-versions': 'helm 4.0.0\n',
        'ops/deploy.sh': `V=3.9.0\ncurl https://get.helm.sh/helm-v$V-linux-amd64.tar.gz\nhelm upgrade shop ${REMOTE}\n`,
      },
      'ops/deploy.sh:1 3.9.0',
    ],
  ])('%j', async (files, pin) => expect(await unitsIn({ ...command, ...files })).toMatchObject([{ pin }]));

  it('passes over Helm 2', async () => {
    expect(await unitsIn({ ...upgrades(''), '.tool-versions': 'helm 2.17.0\n' })).toEqual([]);
  });
});

describe('charts and values', () => {
  it('looks for the chart at the root, then beside the script, and reads values from the same place', async () => {
    const files = {
      ...CHART,
      'charts/prod.yaml': 'a: b\n',
      'charts/deploy.sh':
        'helm install a ./shop -f prod.yaml\nhelm install b charts/shop\nhelm install c charts/gone\n',
    };
    expect((await unitsIn(files)).map(({ chart, valueFiles }) => [chart, valueFiles])).toEqual([
      ['charts/shop', ['charts/prod.yaml']],
      ['charts/shop', []],
      ['unknown', []],
    ]);
  });

  it("layers values in Helm's order, and gives objects the release's namespace", async () => {
    const files = {
      ...ECHO,
      'one.yaml': 'a: one\nb: one\nc: one\n',
      'two.yaml': 'b: two\nc: two\n',
      'note.txt': 'x,y',
      ...script(
        'HELM_NAMESPACE=shop helm install a charts/shop --set-string d=1 --set c=set,d=2,e=$1 -f one.yaml,two.yaml --set-file f=note.txt --set-json g=$2',
      ),
    };
    expect(await unitsIn(files)).toMatchObject([
      {
        values: { a: 'one', b: 'two', c: 'set', d: '1', e: '$1', f: 'x,y', g: '$2' },
        objectNamespace: 'shop',
        doubts: [],
        leavesChartOpen: false,
      },
    ]);
  });

  it('lowers findings, and leaves the chart open, when values are unseen', async () => {
    const flags = [
      '-f $VALUES',
      '-f generated.yaml',
      '-f <(env)',
      '--set $PAIRS',
      '--set a=1,$PAIRS',
      '--post-renderer kustomize',
    ];
    const units = await unitsIn({ ...CHART, ...script(...flags.map((each) => `helm install a charts/shop ${each}`)) });
    expect(units.map(({ doubts, leavesChartOpen, gaps }) => [doubts, leavesChartOpen, gaps.length])).toEqual([
      ...Array(5).fill([['values-unseen'], true, 1]),
      [['post-renderer-unseen'], false, 1],
    ]);
  });

  it('does not render a chart that lies outside what is reported', async () => {
    const files = { ...ECHO, ...script('helm install a charts/shop --set a=b'), 'other/a.txt': '' };
    expect(await unitsIn(files, { paths: ['other'] })).toMatchObject([{ values: null }]);
    expect(await unitsIn(files, { paths: ['deploy.sh'] })).toMatchObject([{ values: { a: 'b' } }]);
  });
});
