import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packChart, startRepository } from '../fetch/servers.ts';
import { projectFile } from '../support/project.ts';
import { makeDirectory, makeRepository, writeFiles } from '../support/repository.ts';
import { fluxApp, job, kustomization } from '../support/samples.ts';
import { describeWith } from '../support/tools.ts';
import { installExtension, LONG } from './code-server.ts';
import { eventually, expectUnchangedOnDisk, FINDING, FIX, FLEET, MENDED, RELEASE, SLIP, userWith } from './support.ts';
import { openWorkbench } from './workbench.ts';

const NO_PROBLEMS = 'No problems have been detected';
const JOB_TTL = 'flux/job-ttl';

describeWith('code-server', 'the packaged extension', () => {
  it('holds the licence, and the notices of the server and of the client', async () => {
    const directory = await installExtension(userWith({}));
    const read = (file) => readFileSync(join(directory, file), 'utf8');
    expect(read('LICENSE.txt')).toBe(projectFile('LICENSE'));
    for (const file of ['NOTICE', 'dist/THIRD-PARTY-LICENSES']) expect(read(file)).toBe(projectFile(file));
    expect(read('THIRD-PARTY-LICENSES')).toMatch(/^vscode-languageclient [\d.]+ \(MIT\)\n\nCopyright/m);
  });
});

describeWith(['code-server', 'chromium'], 'the extension in VS Code', () => {
  it('draws a finding for an unsaved edit, which links to its rule, and a quick fix clears it', LONG, async () => {
    const repository = makeRepository(FLEET);
    const code = await openWorkbench(repository);
    await code.page.setViewportSize({ width: 1000, height: 620 });
    await code.run('View: Close Primary Side Bar');
    await code.showProblems();
    await code.open(RELEASE, 18);
    await code.type(`    ${SLIP}`);
    await eventually(code.problems).toContain(FINDING);
    await code.page.locator('.squiggly-warning').waitFor();

    await code.press('Home');
    await code.summon(['Control+.'], '.action-widget', 'Ignore helm/values-unused');
    if (process.env.SCREENSHOT) await code.page.screenshot({ path: process.env.SCREENSHOT });
    await code.choose(FIX);
    await eventually(code.text).toContain(`    ${MENDED}`);
    await eventually(code.problems).toContain(NO_PROBLEMS);
    expectUnchangedOnDisk(repository);

    await code.press('Control+z');
    await code.page.locator('.markers-panel').getByText('helm/values-unused').click();
    await eventually(code.place).toMatch(/^values-unused\.md:/);
  });

  it('goes to definitions, explains and completes values, and keeps rendered objects current', LONG, async () => {
    const repository = makeRepository(FLEET);
    const code = await openWorkbench(repository);
    const rendered = () => code.text(1);
    await code.open(RELEASE, 18);
    await code.run('synclint: Show Rendered Objects');
    await eventually(rendered).toMatch(/kind: Deployment.*replicas: 1/s);
    const values = { 'charts/shop/values.yaml': '# The image to run.\nimage: shop\nreplicaCount: 2\n' };
    await code.repeat(() => writeFiles(repository, values), '.view-line', /replicas:\s2/);

    await code.type('    repl');
    await code.summon(['Control+Space'], '.suggest-widget', 'replicaCount');
    await code.press('Enter');
    await code.type('3');
    await eventually(code.text).toContain(`    ${MENDED}`);
    await eventually(rendered).toContain('replicas: 3');

    await code.open(RELEASE, 17, 6);
    await code.summon(['Control+k', 'Control+i'], '.monaco-hover', 'The image to run');

    await code.open('clusters/prod/apps.yaml', 14, 15);
    await code.press('F12');
    await eventually(code.place).toMatch(/^infrastructure\.yaml:/);

    // Without an extension for Helm, this file is plain text.
    await code.open('charts/shop/templates/_helpers.tpl', 2, 6);
    await code.type('my-');
    await eventually(rendered).toContain('app: my-shop');

    await code.open('infrastructure/namespace.yaml');
    await code.repeat(() => code.run('Source Action...'), '.action-widget', 'Show rendered objects');
    await code.choose('Show rendered objects');
    await eventually(rendered).toContain('kind: Namespace');
    await code.press('Control+2');
    await eventually(code.place).toBe('namespace.yaml (rendered).yaml:1:1');
    await code.type('x');
    await eventually(() => code.read('.monaco-editor-overlaymessage')).toContain('Cannot edit in read-only editor');
  });

  it("downloads only when the user's own settings allow it", LONG, async () => {
    const template = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop-{{ .Values.replicaCount }}\n';
    const chart = packChart('shop', '1.0.0', { 'values.yaml': 'replicaCount: 1\n', 'templates/config.yaml': template });
    const charts = await startRepository([chart]);
    const wishes = { 'synclint.fetch': true, 'synclint.fetchHosts': [charts.host], 'synclint.arguments': ['--fetch'] };
    const repository = makeRepository(
      fluxApp({
        '.synclint.yaml': '',
        '.vscode/settings.json': JSON.stringify({ ...wishes, 'window.title': 'read by the editor' }),
        'deploy.sh': `helm upgrade --install a shop --repo ${charts.url} --version 1.0.0 --set replicaCont=3\n`,
      }),
    );
    // A devcontainer.json can write the settings of the machine.
    const code = await openWorkbench(repository, { machineSettings: wishes });
    await eventually(() => code.page.title()).toContain('read by the editor');
    await code.showProblems();
    await eventually(code.problems).toContain(JOB_TTL);
    expect(charts.connections).toBe(0);

    await code.configure({ 'synclint.arguments': ['--fecth'] });
    await eventually(code.notifications).toMatch(/Check the settings of synclint.*--fecth/s);

    await code.configure({
      'synclint.fetch': true,
      'synclint.fetchHosts': ['charts.example.test'],
      'synclint.arguments': ['--verbose'],
    });
    await eventually(code.notifications).toContain('is not among the hosts');
    expect(charts.connections).toBe(0);

    await code.configure({ 'synclint.fetch': true, 'synclint.fetchHosts': [charts.host] });
    await eventually(code.problems).toContain(FINDING);
    expect(charts.downloads()).toEqual(['/shop-1.0.0.tgz']);
  });

  it('starts no server until there is work, and then one for all folders', LONG, async () => {
    const other = makeRepository({ 'compose.yaml': 'services: {}\n' });
    const fleets = ['first', 'second'].map((name) =>
      makeRepository({ [`clusters/${name}.yaml`]: kustomization(), 'app/job.yaml': job({ name }) }),
    );
    const listing = (...paths) => ({
      'all.code-workspace': JSON.stringify({ folders: paths.map((path) => ({ path })) }),
    });
    const directory = makeDirectory(listing(other, ...fleets));
    const code = await openWorkbench(join(directory, 'all.code-workspace'));
    await code.open('compose.yaml');
    await code.run('Developer: Show Running Extensions');
    await eventually(() => code.read('.runtime-extensions-editor')).toMatch(/^synclint\n.*\n.*\n.*Activation: \d/m);
    expect(code.servers()).toEqual([]);

    // No file's name tells of Flux here, but its text does.
    await code.showProblems();
    await code.open('second.yaml');
    await eventually(code.problems).toMatch(/Job first.*Job second|Job second.*Job first/s);
    const before = code.servers();
    expect(before).toHaveLength(1);

    await code.run('synclint: Restart');
    await eventually(code.servers).toEqual([expect.not.stringContaining(before[0])]);
    writeFiles(directory, listing(other, fleets[1]));
    await eventually(code.problems).toSatisfy((text) => text.includes('Job second') && !text.includes('Job first'));
  });

  it('runs only once the folder is trusted', LONG, async () => {
    const code = await openWorkbench(makeRepository(fluxApp({ '.synclint.yaml': '' })), { asksForTrust: true });
    await code.page.getByRole('button', { name: "No, I don't trust" }).click();
    await code.run('View: Show Extensions');
    await eventually(() => code.read('.extensions-list .monaco-list-row.disabled')).toContain('synclint');
    expect(code.servers()).toEqual([]);

    await code.run('Workspaces: Manage Workspace Trust');
    await code.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await code.showProblems();
    await eventually(code.problems).toContain(JOB_TTL);
  });
});
