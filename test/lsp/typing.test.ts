import { describe, expect, it } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import { lint } from '../../src/index.ts';
import { startServer } from '../fetch/servers.ts';
import { script, withoutSettings } from '../fetch/support.ts';
import { makeRepository, writeFiles } from '../support/repository.ts';
import { briefly } from '../support/run.ts';
import { application, chart, job } from '../support/samples.ts';
import { startEditor } from './client.ts';
import { fleet } from './support.ts';

describe('half-typed YAML', () => {
  it.each(Object.keys(fleet()))('in %s is one diagnostic, whatever is typed', async (file) => {
    const editor = await startEditor(makeRepository(fleet()));
    const whole = editor.textOf(file);
    for (const line of ['rep', 'a: "b', 'a: [b', '\ta: b', 'a: b: c']) {
      editor.change(file, [{ text: `${whole}${line}\nz: z\n` }]);
      await editor.checked(file);
      expect(editor.diagnostics(), line).toMatchObject([{ code: 'input/unreadable', file }]);
    }
    editor.change(file, [{ text: whole }]);
    await editor.checked(file);
    expect(editor.briefly()).toEqual([]);
  });

  it('takes no answer from other files', async () => {
    const editor = await startEditor(makeRepository(fleet()));
    editor.replace('web/prod/patch.yaml', '3', '5');
    await editor.checked('web/prod/patch.yaml');
    editor.replace('web/prod/patch.yaml', '5', '[5');
    await editor.checked('web/prod/patch.yaml');
    expect((await editor.ask('hover', 'web/base/deployment.yaml', 'replicas')).contents.value).toContain('`5`');
  });

  const APP = 'argocd/app.yaml';
  /** The chart needs a value that only the Application gives. */
  const parent = {
    [APP]: application({ path: 'shop' }).replace('  destination:', '    helm: { valuesObject: { size: 1 } }\n$&'),
    ...chart('shop', {
      'templates/a.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n{{ if not .Values.size }}dta: {}{{ end }}\n',
    }),
    'argocd/jobs.yaml': application({ name: 'jobs', path: 'jobs' }),
    'jobs/job.yaml': job({ spec: '' }),
  };

  it('draws nothing in what the file deployed, even when it is saved so, and hides no other fault', async () => {
    const cwd = makeRepository(parent);
    const editor = await startEditor(cwd);
    editor.open(APP);
    await editor.checked(APP);
    const before = editor.briefly();
    editor.replace(APP, 'path: shop', 'path: "sho');
    await editor.checked(APP);
    const fresh = () => editor.diagnostics().filter((_, index) => !before.includes(editor.briefly()[index]));
    expect(fresh()).toMatchObject([{ code: 'input/unreadable', file: APP }]);

    writeFiles(cwd, { [APP]: editor.textOf(APP) });
    editor.saved(APP);
    expect(briefly(await lint({ cwd })).join()).toContain('shop/templates/a.yaml');
    editor.replace('jobs/job.yaml', 'restartPolicy', 'restartPolcy');
    await editor.checked('jobs/job.yaml');
    expect([...new Set(fresh().map(({ file }) => file))]).toEqual([APP, 'jobs/job.yaml']);
  });
});

describe('older work', () => {
  withoutSettings();

  /** Its lint waits for a chart repository that never answers. */
  async function stuckEditor() {
    const server = await startServer(() => {});
    const files = fleet(script(`helm upgrade --install a shop --repo ${server.url}`));
    const editor = await startEditor(makeRepository(files), { args: ['--fetch'] });
    await editor.until(() => server.requests.length).toBeGreaterThan(0);
    return editor;
  }

  it('is cancelled by a newer edit, and its findings are never sent', async () => {
    const editor = await stuckEditor();
    editor.change('deploy.sh', [{ text: '#!/bin/sh\n' }]);
    await editor.checked('deploy.sh');
    expect(editor.heard.diagnostics).toEqual([{ uri: editor.uriOf('deploy.sh'), version: 2, diagnostics: [] }]);
    expect(editor.heard.messages).toEqual([]);
  });

  it('does not hold back the answer to a question that is cancelled', async () => {
    const editor = await stuckEditor();
    const source = new CancellationTokenSource();
    const asked = editor.ask('hover', 'web/base/deployment.yaml', 'replicas', source.token);
    source.cancel();
    await expect(asked).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
    editor.change('deploy.sh', [{ text: '' }]);
    expect((await editor.ask('hover', 'web/base/deployment.yaml', 'replicas')).contents.value).toContain('`3`');
  });
});
