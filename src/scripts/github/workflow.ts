import { uniqueBy } from '../../base/collections.ts';
import { dirname } from '../../base/path.ts';
import type { Gap } from '../../model/rendered.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { mentionsHelm } from '../files.ts';
import { imagePin, type Pin, pinIn } from '../helm-version.ts';
import { namesClusterTool, type Pipeline } from '../pipeline.ts';
import { ExpansionBudget } from '../shell/budget.ts';
import { absolute, pathsFor } from '../shell/directories.ts';
import { Excerpt } from '../shell/excerpt.ts';
import { commandsIn, type ShellCommand } from '../shell/script.ts';
import { YamlNode } from '../yaml-node.ts';
import { type Combination, combinationsOf, describe } from './matrix.ts';

const MAX_COMBINATIONS = 16;
const EXPRESSION = /\$\{\{(.{0,1000}?)\}\}/gs;

/** One run of a job, or of a composite action. */
interface Run {
  readonly file: string;
  readonly steps: readonly YamlNode[];
  /** The job, then the workflow: where `env` and `defaults` are looked up after the step. */
  readonly levels: readonly YamlNode[];
  readonly matrix: Combination;
  /** The variables that a step writes to `$GITHUB_ENV`. */
  readonly overwritten: ReadonlySet<string>;
  readonly budget: ExpansionBudget;
}

/** The jobs of a workflow, once for each combination of their matrix; or the steps of a composite action. */
export function githubPipelines(repository: Repository, file: string): Pipeline[] {
  const root = YamlNode.parse(Excerpt.ofFile(file, repository.textOf(file) ?? ''));
  const jobs = root.at('runs').present ? [[undefined, root.at('runs')] as const] : [...root.at('jobs').entries()];
  return jobs.flatMap(([name, job]) => {
    const steps = job.at('steps').items();
    const scripts = steps.map((step) => step.at('run').string() ?? '');
    if (!scripts.some(mentionsHelm)) return [];
    const run = {
      file,
      steps,
      levels: [job, root],
      overwritten: overwrittenBy(scripts),
      budget: new ExpansionBudget(),
    };
    const all = combinationsOf(job.at('strategy', 'matrix')).map((matrix) => ({
      ...pipelineOf({ ...run, matrix }),
      part: matrix.size ? `${name} (${describe(matrix)})` : name,
    }));
    const distinct = uniqueBy(all, signature);
    const gaps = distinct.length > MAX_COMBINATIONS ? [tooMany(name, job)] : [];
    return distinct.slice(0, MAX_COMBINATIONS).map((pipeline, index) => (index ? pipeline : { ...pipeline, gaps }));
  });
}

/** Equal for two combinations of a matrix that run Helm alike. */
const signature = ({ commands, pin }: Pipeline): string =>
  JSON.stringify([
    pin?.number,
    commands
      .filter(({ program }) => program.startsWith('helm'))
      .map(({ args, directories, namespace }) => [directories, namespace?.text, args.map(({ text }) => text)]),
  ]);

const tooMany = (name: string | undefined, job: YamlNode): Gap => ({
  reason: `only the first ${MAX_COMBINATIONS} combinations of the matrix of job ${name} are read`,
  remedy: 'list the values of the others under `charts` in .synclint.yaml',
  at: job.at('strategy', 'matrix').origin,
});

function overwrittenBy(scripts: readonly string[]): Set<string> {
  const writers = scripts.filter((script) => script.includes('GITHUB_ENV'));
  return new Set(writers.flatMap((script) => script.match(/\b\w+(?==|<<)/g) ?? []));
}

function pipelineOf(run: Run): Pipeline {
  return {
    file: run.file,
    commands: run.steps.flatMap((step) => commandsOf(run, step)),
    startsCluster: run.steps.some((step) => namesClusterTool(step.at('uses').string()?.split('@')[0] ?? '')),
    pin: setUpBy(run),
  };
}

function setUpBy(run: Run): Pin | undefined {
  const setUp = run.steps.find((step) => /^azure\/setup-helm(@|$)/i.test(step.at('uses').string() ?? ''));
  const version = setUp && evaluate(setUp.at('with', 'version').text(), run, [setUp, ...run.levels]);
  const container = run.levels[0]?.at('container');
  return pinIn(version) ?? imagePin(evaluate(container?.text() ?? container?.at('image').text(), run, run.levels));
}

function commandsOf(run: Run, step: YamlNode): ShellCommand[] {
  const levels = [step, ...run.levels];
  const setting = (key: string) =>
    evaluate(
      [step.at(key), ...run.levels.map((level) => level.at('defaults', 'run', key))]
        .find((node) => node.present)
        ?.text(),
      run,
      levels,
    );
  const onWindows = run.levels[0]?.at('runs-on').string()?.startsWith('windows');
  const script = evaluate(step.at('run').text(), run, levels);
  if (!script || !/\b(ba)?sh\b/.test(setting('shell')?.text ?? (onWindows ? 'pwsh' : 'bash'))) return [];
  return commandsIn(script, {
    directories: pathsFor(setting('working-directory')?.text ?? '.', ['.']),
    environment(name) {
      const directory = directoryNamed(name.toLowerCase().replace('_', '.'), run);
      return directory ? script.becomes(absolute(directory)) : variable(name, run, levels);
    },
  });
}

/** A value in `env` sees only the levels above its own. */
function variable(name: string, run: Run, levels: readonly YamlNode[]): Excerpt | undefined {
  const index = levels.findIndex((level) => level.at('env', name).present);
  const written = levels[index]?.at('env', name).text();
  const ofStep = index === 0 && levels.length > run.levels.length;
  if (run.overwritten.has(name) && !ofStep) return written?.becomes(`$${name}`).unresolved();
  return evaluate(written, run, levels.slice(index + 1));
}

const directoryNamed = (context: string, run: Run): string | undefined =>
  context === 'github.workspace' ? '.' : context === 'github.action_path' ? dirname(run.file) : undefined;

/** Text with each `${{ … }}` replaced by its value, or by an unknown word. */
function evaluate(text: Excerpt | undefined, run: Run, levels: readonly YamlNode[]): Excerpt | undefined {
  return text?.replace(EXPRESSION, (expression, [inner = '']) => {
    const directory = directoryNamed(inner.trim(), run);
    if (directory) return expression.becomes(absolute(directory));
    const [context, key = '', ...path] = /^[\w.-]+$/.test(inner.trim()) ? inner.trim().split('.') : [];
    const fromMatrix = () =>
      evaluate(
        run.matrix
          .get(key)
          ?.at(...path)
          .text(),
        { ...run, matrix: new Map() },
        [],
      );
    const value = context === 'env' ? variable(key, run, levels) : context === 'matrix' ? fromMatrix() : undefined;
    return run.budget.substitute(expression, value);
  });
}
