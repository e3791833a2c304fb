/** Gives each test an empty cache, so that none sees what another test, an earlier run or the user has left. */
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';

const caches = join(tmpdir(), `synclint-caches-${randomUUID()}`);

function startEmpty() {
  process.env.SYNCLINT_CACHE_DIR = join(caches, randomUUID());
}

// What a test file does outside its tests needs a cache too.
startEmpty();
beforeEach(startEmpty);
afterAll(() => rmSync(caches, { recursive: true, force: true }));
