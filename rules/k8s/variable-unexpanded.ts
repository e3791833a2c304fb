import {
  defineRule,
  differByOneWord,
  type Field,
  finalWorkloadsOf,
  isJob,
  isOpenChart,
  isOpenManifests,
  isSlip,
  type KubeObject,
  mayLackPartsOfPods,
  memoize,
  nearest,
  onlySlipOf,
  type Report,
  respelling,
  type Unit,
  uniqueBy,
} from '../../src/analysis/index.ts';
import { importsOf, mayComeFromCluster, type Unbound, unboundIn } from './variable-unexpanded/variables.ts';

const effect = 'the kubelet leaves $({{name}}) as it is, and the program gets that text';

const messages = {
  later: {
    problem: '{{owner}} uses $({{name}}), which container {{container}} defines only further down',
    effect,
    fix: 'move {{name}} above {{owner}}',
  },
  misspelt: {
    problem: 'container {{container}} uses $({{name}}), but the variable that it defines is {{meant}}',
    effect,
    fix: 'write $({{meant}}), or define {{name}}',
  },
  undefined: {
    problem: 'container {{container}} uses $({{name}}), and does not define it',
    effect: `${effect}; the image's own variables do not count`,
    fix: 'define {{name}} in env, or write $$({{name}}) if the text is meant',
  },
};

type Fault = Report<keyof typeof messages>;

export default defineRule({
  id: 'k8s/variable-unexpanded',
  level: 'warning',
  messages,
  *checkUnit(unit) {
    for (const { object, containers } of finalWorkloadsOf(unit)) {
      for (const container of containers) {
        for (const use of distinctUnboundIn(container)) {
          const fault = faultOf(unit, object, container, use);
          if (!fault) continue;
          const level = fault.message !== 'later' && awaitsValue(unit, use.name) ? 'note' : undefined;
          yield { ...fault, level, unit, object, subject: use.field };
        }
      }
    }
  },
});

/** Whether a chart that nothing deploys defines the variable once its user gives a value. */
function awaitsValue(unit: Unit, name: string): boolean {
  const defines = new RegExp(`name\\W{1,4}${name.replace(/\W/g, '.')}\\b`);
  const isDefining = (file: string) =>
    file.includes('templates/') && defines.test(unit.cluster.world.repository.textOf(file) ?? '');
  return (
    isOpenChart(unit) &&
    unit.inputs.some(isDefining) &&
    !JSON.stringify(unit.objects.map(({ value }) => value)).includes(`"name":"${name}"`)
  );
}

const distinctUnboundIn = memoize((container: Field) =>
  uniqueBy(unboundIn(container), ({ name, owner }) => `${owner}/${name}`),
);

function faultOf(unit: Unit, object: KubeObject, container: Field, use: Unbound): Fault | undefined {
  const { name, owner, field, offset } = use;
  // To a shell, $(date) is a command.
  if (!/[A-Z]/.test(name) && (!owner || !name.includes('_'))) return undefined;
  const imports = importsOf(unit, object, container);
  if (imports.keys.has(name) || mayComeFromCluster(unit, name)) return undefined;
  const names = container
    .at('env')
    .items()
    .map((variable) => variable.at('name'));
  const others = new Map([...imports.keys, ...names.map((each) => [each.text() ?? '', each] as const)]);
  others.delete(owner ?? '');
  const data = { name, owner, container: container.at('name').text() };
  const at = field.withinAt(`$(${name})`, offset);
  if (others.has(name))
    return { message: 'later', data, at, related: [{ at: others.get(name), label: 'defined here' }] };

  const areAll = imports.whole && !mayLackPartsOfPods(unit);
  const meant = meantAmong([...others.keys()], name, areAll);
  if (meant) {
    const isOnly = onlySlipOf(name, others.keys()) === meant;
    const fix = isOnly ? respelling(at, `$(${name})`, `$(${meant})`, areAll && !isJob(object)) : undefined;
    return {
      message: 'misspelt',
      data: { ...data, meant },
      at,
      related: [{ at: others.get(meant), label: meant }],
      fix,
    };
  }
  // A script may write a Makefile or a manifest, and a pipeline may fill in loose manifests.
  const isForOthers = field.string()?.trim().includes('\n') || isOpenManifests(unit) || /[a-z]/.test(name);
  return areAll && !isForOthers ? { message: 'undefined', data, at } : undefined;
}

/** While a source of variables is out of view, a name that differs by a word or a plural may well be in it. */
function meantAmong(names: readonly string[], name: string, areAll: boolean): string | undefined {
  const isStem = (other: string) => other.startsWith(name) || name.startsWith(other);
  if (!areAll) return names.find((other) => isSlip(name, other) && !isStem(other));
  return (
    nearest(name, names, name.length < 6 ? 0 : 2) ??
    names.find((other) => isStem(other) || differByOneWord(name, other))
  );
}
