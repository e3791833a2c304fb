// Installs the pinned versions of the real tools from conda-forge into .tools/, replacing any other version.
// Usage: install-tools.mjs [ENVIRONMENT...]; by default, all but the control plane.
import { install } from './lib/install.mjs';
import { environments, isInstalled } from './lib/tools.mjs';

const named = process.argv.slice(2);
const wanted = named.length ? named : Object.keys(environments).filter((name) => name !== 'cluster');

for (const name of wanted.filter((each) => !isInstalled(each))) {
  const packages = Object.entries(environments[name].packages).map((pin) => pin.join('=='));
  console.error(`Installing ${packages.join(', ')} from conda-forge`);
  try {
    install(name, packages);
  } catch (error) {
    console.error(`  failed: ${error.message}`);
    if (process.env.CI === 'true') process.exitCode = 1;
    else console.error('  The tests that need it will be skipped.');
  }
}
