import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** These spend their time in other programs, or in hundreds of runs. */
const SLOW = [
  'test/rules.test.ts',
  'test/{cli,clients,fetch,harness,input,integrations,planting}/**',
  'test/deployers/flux/random.test.ts',
  'test/render/helm/**',
  'test/deployers/helm/helmfile-{random,needs}.test.ts',
  'test/workspace/every-line.test.ts',
  'test/render/kustomize/{differential,random}.test.ts',
  'test/render/gotemplate/{functions,generated-templates,limits,parser,readers,semver,time,writers}.test.ts',
];
/** `vi.mock` cannot replace a module that an earlier file has loaded. */
const NEEDS_ISOLATION = ['test/engine/custom-rule-limits.test.ts'];

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    exclude: [...SLOW, ...NEEDS_ISOLATION],
    // Loading the source anew for each file would take longer than the tests do.
    isolate: false,
    // By default Vitest leaves one core idle, which on a small machine is half of them.
    maxWorkers: '100%',
  },
});
