import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TOKEN } from '../support/action.ts';
import { BOT, startForge } from '../support/forge.ts';
import { makeDirectory } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

const MARKER = '<!-- synclint: synclint -->';

describe.each(['github', 'gitlab'])('on %s', (system) => {
  async function comment(forge, text, { args = [], env = {}, payload = { pull_request: { number: 7 } } } = {}) {
    const cwd = makeDirectory({ 'diff.md': text, event: JSON.stringify(payload) });
    const job = { ...forge[system], GITHUB_EVENT_PATH: join(cwd, 'event'), SYNCLINT_TOKEN: TOKEN, ...env };
    const { status, stdout, stderr } = await synclint(cwd, ['comment', ...args, 'diff.md'], { env: job });
    expect(status, stderr).toBe(0);
    return stdout + stderr;
  }

  it('adds one comment, and writes again only when it changes', async () => {
    const forge = await startForge();
    for (const text of ['one\n', 'one\n', 'two\n']) await comment(forge, text);
    expect(forge.comments).toEqual([{ author: BOT, body: `${MARKER}\ntwo` }]);
    expect(forge.writes).toHaveLength(2);
  });

  it("finds it on a later page, past a stranger's copy of the marker and a quotation of it", async () => {
    const others = [
      { author: 'stranger', body: `${MARKER}\nmine` },
      { author: BOT, body: `> ${MARKER}` },
      ...Array.from({ length: 230 }, () => ({ author: 'reviewer', body: 'fine' })),
    ];
    const forge = await startForge([...structuredClone(others), { author: BOT, body: `${MARKER}\nold` }]);
    await comment(forge, 'new');
    expect(forge.comments).toEqual([...others, { author: BOT, body: `${MARKER}\nnew` }]);
  });

  it('keeps one for each category', async () => {
    const forge = await startForge();
    for (const category of ['prod', 'prod --> @all', 'prod'])
      await comment(forge, 'text', { args: ['--category', category] });
    expect(forge.comments.map(({ body }) => body)).toEqual([
      '<!-- synclint: prod -->\n**prod**\n\ntext',
      '<!-- synclint: prod%20--%3E%20%40all -->\n**prod --&#62; @&#8203;all**\n\ntext',
    ]);
  });

  it('only warns if the token cannot write, is missing or meets no server, and never shows it', async () => {
    const forge = await startForge([], { isReadOnly: true });
    const outputs = [await comment(forge, 'text'), await comment(forge, 'text', { env: { SYNCLINT_TOKEN: '' } })];
    await forge.stop();
    outputs.push(await comment(forge, 'text'));
    const start = system === 'github' ? '::warning title=synclint::' : 'synclint: ';
    expect(outputs).toEqual([
      expect.stringContaining(`${start}The comment was not written: ${forge.host} answered 403 Forbidden. `),
      expect.stringContaining(`${start}The comment was not written: SYNCLINT_TOKEN is not set. `),
      expect.stringMatching(`^${start}The comment was not written: .*connection.*${forge.host}`),
    ]);
    expect(outputs.join()).not.toContain(TOKEN);
  });

  it('asks nothing in the job of a push', async () => {
    const forge = await startForge();
    expect(await comment(forge, 'text', { payload: {}, env: { CI_MERGE_REQUEST_IID: '' } })).toContain(
      'no pull or merge',
    );
    expect(forge.requests).toEqual([]);
  });
});

it('refuses to run outside CI', async () => {
  expect(await synclint(makeDirectory({ 'diff.md': '' }), ['comment', 'diff.md'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only in a job'),
  });
});
