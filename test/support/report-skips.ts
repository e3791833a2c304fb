import type { TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';

/** The suites and tests that did not run. A skipped suite stands for all that it holds. */
function skippedIn(parent: TestModule | TestSuite): (TestSuite | TestCase)[] {
  return [...parent.children].flatMap((child) => {
    if (child.type === 'test') return child.result().state === 'skipped' ? [child] : [];
    return child.options.mode === 'run' ? skippedIn(child) : [child];
  });
}

function report({ config, logger }: Vitest, modules: readonly TestModule[]) {
  // The tests that `-t` leaves out count as skipped too, but the user asked for that.
  const isAskedFor = (fullName: string) => config.testNamePattern?.test(fullName.replaceAll(' > ', ' ')) ?? true;
  const skipped = modules.flatMap(skippedIn).filter(({ fullName }) => isAskedFor(fullName));
  for (const { module, fullName } of skipped) logger.error(`SKIPPED ${module.relativeModuleId} > ${fullName}`);
  if (!skipped.length || process.env.CI !== 'true') return;
  logger.error('With CI=true, a skipped test fails the run.');
  process.exitCode = 1;
}

/**
 * Vitest only counts skipped tests. This names them, and with `CI=true` fails the run. It is a plugin, so that
 * `--reporter` does not replace it.
 */
export const reportSkips = {
  name: 'report-skips',
  configureVitest({ vitest }: { vitest: Vitest }) {
    vitest.config.reporters.push({ onTestRunEnd: (modules) => report(vitest, modules) });
  },
};
