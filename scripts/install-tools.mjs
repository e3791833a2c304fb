// Installs the real tools that are not on PATH from conda-forge into .tools/.
// Usage: install-tools.mjs [ENVIRONMENT...]; by default, all but the control plane.
import { install, installer } from './lib/install.mjs';
import { environments, toolPath } from './lib/tools.mjs';

const named = process.argv.slice(2);
const wanted = named.length ? named : Object.keys(environments).filter((name) => name !== 'cluster');
const missingFrom = (name) => Object.keys(environments[name].tools).filter((tool) => !toolPath(tool));

for (const name of wanted.filter((each) => installer && missingFrom(each).length)) {
  console.error(`Installing ${missingFrom(name).join(', ')} from conda-forge`);
  install(name, environments[name].packages);
}

const missing = wanted.flatMap(missingFrom);
if (missing.length) {
  const outcome = process.env.CI === 'true' ? 'FAIL' : 'be SKIPPED';
  console.error(`\nWARNING: ${missing.join(', ')} not found, so the tests that need them will ${outcome}.`);
  console.error('Put them on PATH, or install micromamba or conda and run this again.\n');
}
