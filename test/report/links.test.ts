import { describe, expect, it } from 'vitest';
import { docsOf } from '../../src/cli/docs.ts';
import { formats } from '../../src/report/formats.ts';
import { makeRepository } from '../support/repository.ts';
import { lintFiles, synclint } from '../support/run.ts';
import { fluxApp } from '../support/samples.ts';

const PAGE = { id: 'flux/job-ttl', level: 'warning', summary: 'a', description: 'b', markdown: 'c' };
const print = async (name, options, result) =>
  (await formats[name]())(result ?? (await lintFiles(fluxApp())), {
    failOn: 'warning',
    pages: () => [PAGE],
    ...options,
  });
const published = 'https://example.com/docs';
const installed = 'file:///opt/synclint/docs';

it.each(Object.keys(formats))('links to the published page in %s', async (name) => {
  expect(await print(name, { docs: { published } })).toContain(`${published}/rules/flux/job-ttl.md`);
});

it.each(['text', 'github', 'gitlab', 'junit', 'markdown'])(
  'else names the command, and no path, in %s',
  async (name) => {
    const text = await print(name, { docs: { installed } });
    expect(text).toContain('synclint explain flux/job-ttl');
    expect(text).not.toContain('/opt/');
  },
);

it('lets a terminal open the installed page', async () => {
  const text = await print('text', { docs: { installed }, color: true, columns: 80 });
  expect(text).toContain(`\u001b]8;;${installed}/rules/flux/job-ttl.md\u001b\\synclint explain flux/job-ttl`);
});

it('invents no page for a custom rule', async () => {
  const result = { ...(await lintFiles(fluxApp())), customRules: [PAGE] };
  expect(await print('text', { docs: { published } }, result)).toContain('see: synclint explain flux/job-ttl');
});

describe('the address of the docs', () => {
  it.each([
    [{}, undefined],
    [{ repository: 'acme/synclint' }, 'https://github.com/acme/synclint/blob/HEAD/docs'],
    [
      { repository: { url: 'git+https://github.com/acme/synclint.git' } },
      'https://github.com/acme/synclint/blob/HEAD/docs',
    ],
    [{ repository: 'git@gitlab.com:acme/synclint.git' }, 'https://gitlab.com/acme/synclint/-/blob/HEAD/docs'],
    [{ homepage: 'https://github.com/acme/synclint#readme' }, 'https://github.com/acme/synclint/blob/HEAD/docs'],
    [{ homepage: 'https://example.com/synclint' }, undefined],
  ])('comes from a package with %j', (manifest, url) => {
    expect(docsOf({}, manifest).published).toBe(url);
  });

  it('comes first from SYNCLINT_DOCS_URL', async () => {
    const { stdout } = await synclint(makeRepository(fluxApp()), [], { env: { SYNCLINT_DOCS_URL: `${published}/` } });
    expect(stdout).toContain(`= see: ${published}/rules/flux/job-ttl.md\n`);
  });

  it.each(['docs', 'javascript:a', 'https://a:hunter2@example.com'])('is not %s', async (url) => {
    const { status, stderr } = await synclint(makeRepository(fluxApp()), [], { env: { SYNCLINT_DOCS_URL: url } });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^synclint: SYNCLINT_DOCS_URL must be [^@]*$/)]);
  });
});
