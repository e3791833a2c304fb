import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { environmentPath } from '../../../scripts/lib/tools.mjs';
import { DEFAULTS } from '../../../src/deployers/helm/terraform/release-spec.ts';
import { DEFAULT_TIMEOUT } from '../../../src/model/units/helm.ts';
import { parseValues } from '../../../src/yaml/parse.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith, PROGRAM_TIMEOUT, toolPath } from '../../support/tools.ts';
import { EXPRESSIONS, SURROUNDINGS } from './terraform-expressions.ts';
import { ECHO, unitsIn } from './units.ts';

/** The provider comes from a directory, and a plan of a new release asks no cluster. */
function tofuIn(files) {
  const mirror = join(environmentPath('tofu'), 'plugins');
  const cwd = makeDirectory({
    ...files,
    tofurc: `provider_installation {\n filesystem_mirror { path = "${mirror}" }\n}\n`,
  });
  const env = { HOME: cwd, TF_CLI_CONFIG_FILE: join(cwd, 'tofurc') };
  return (command, input = '') =>
    execFileSync(toolPath('tofu'), command.split(' '), {
      cwd,
      env,
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: PROGRAM_TIMEOUT,
      maxBuffer: 1e8,
    });
}

const PROVIDER = 'registry.terraform.io/hashicorp/helm';
const REQUIRED = `terraform {\n required_providers {\n helm = { source = "${PROVIDER}" }\n }\n}\n`;
const release = (body) => `resource "helm_release" "shop" {\n name = "shop"\n chart = "./charts/shop"\n${body}\n}\n`;

describeWith('tofu', 'against OpenTofu', () => {
  it('evaluates as `tofu console` does', async () => {
    const entries = EXPRESSIONS.map((expression, index) => `  e${index} = ${expression}\n`).join('');
    const files = { ...SURROUNDINGS, 'all.tf': `locals {\n all = {\n${entries} }\n}\n` };
    const printed = tofuIn(files)('console', 'base64encode(jsonencode(local.all))\n');
    const real = JSON.parse(Buffer.from(JSON.parse(printed), 'base64').toString());
    const [unit] = await unitsIn({ ...ECHO, ...files, 'main.tf': release('values = [jsonencode(local.all)]') });
    const byExpression = (values) => EXPRESSIONS.map((expression, index) => [expression, values[`e${index}`]]);
    expect(byExpression(unit.values)).toEqual(byExpression(real));
  });

  it("has the provider's defaults, and merges values as it does", async () => {
    const body = String.raw`
      set_sensitive = []
      set_list = [{ name = "list", value = ["a", 1, "true"] }, { name = "last", value = ["list"] }]
      set = [
        { name = "last", value = "set" }, { name = "a.b", value = 2 }, { name = "text", value = "3", type = "string" },
        { name = "flag", value = "true" }, { name = "one", value = "x,two=y" }, { name = "comma", value = "x\\,y" },
        { name = "d\\.e[1].f", value = "{g,h}" }, { name = "empty", value = null }, { name = "float", value = 1.5 },
        { name = "lit.eral", value = "[1, b]", type = "literal" },
      ]
      values = ["a: {b: 1, c: yes}\nlast: values\n---\nsecond: 1", "", yamlencode({ a = { d = "no" } })]`;
    const template = release(body).replace('resource "helm_release"', 'data "helm_template"');
    const output = 'output "manifest" { value = data.helm_template.shop.manifest }\n';
    const tofu = tofuIn({ ...ECHO, 'main.tf': REQUIRED + release('') + template + output });
    tofu('init');
    tofu('plan -out=plan');
    const { outputs, root_module } = JSON.parse(tofu('show -json plan')).planned_values;
    const { devel, ...defaults } = DEFAULTS;
    expect(root_module.resources[0].values).toMatchObject({
      ...defaults,
      timeout: DEFAULT_TIMEOUT,
      namespace: 'default',
      devel: null,
    });
    const [unit] = await unitsIn({ ...ECHO, 'main.tf': release(body) });
    expect(unit.values).toEqual(parseValues(outputs.manifest.value, 'kubectl')[0].data);
  });
});
