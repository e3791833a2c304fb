import { type ChartFault, defineRule, levelInChart, onlySlipOf, respelling } from '../../src/analysis/index.ts';

/** With these, Helm deploys what the author most likely meant. */
const HARMLESS: readonly ChartFault['is'][] = [
  'address',
  'endpoints',
  'indent',
  'looseVersion',
  'namelessMaintainer',
  'noTemplates',
  'unlistedSubchart',
];

/**
 * An unknown key matters only if another was meant, an empty version is read as such, and a file that is named as a
 * template is meant to run as one.
 */
const isHarmless = ({ is, subject = '', other }: ChartFault): boolean =>
  HARMLESS.includes(is) ||
  (is === 'extension' && /\.(?:go)?tmpl$/.test(subject)) ||
  // It is put there on purpose, to be made before all else.
  (is === 'notCrd' && subject === 'Namespace') ||
  (is === 'unknownKey' && !other) ||
  (is === 'notString' && !other);

const LINT = 'helm lint refuses the chart';
const STRICT_LINT = 'helm lint --strict refuses the chart';

export default defineRule({
  id: 'helm/chart-invalid',
  level: 'warning',
  messages: {
    apiVersion: {
      problem: 'chart {{chart}} has {{#if subject}}the unknown apiVersion {{subject}}{{else}}no apiVersion{{/if}}',
      effect: LINT,
      fix: 'write apiVersion: v2',
    },
    needsV2: {
      problem: 'chart {{chart}} has {{subject}} in a Chart.yaml of apiVersion v1',
      effect: LINT,
      fix: 'write apiVersion: v2',
    },
    notString: {
      problem: 'the {{subject}} of chart {{chart}} is not a string',
      effect: `{{#if other}}Helm reads it as {{other}}, and {{/if}}${LINT}`,
      fix: 'put it in quotes',
    },
    looseVersion: {
      problem: 'the version {{subject}} of chart {{chart}} is not a strict semantic version above 0.0.0-0',
      effect: STRICT_LINT,
      fix: 'write three numbers without a v, such as 1.2.0',
    },
    namelessMaintainer: { problem: 'a maintainer of chart {{chart}} has no name', effect: LINT, fix: 'add a name' },
    address: { problem: 'this {{subject}} in chart {{chart}} is not valid', effect: LINT, fix: 'correct or remove it' },
    unknownKey: {
      problem: 'Chart.yaml has no field {{subject}} here',
      effect: `Helm ignores it, and ${STRICT_LINT}`,
      fix: '{{#if other}}write {{other}}{{else}}remove it, or move it to the annotations{{/if}}',
    },
    unlistedSubchart: {
      problem: 'chart {{chart}} holds the subchart {{subject}}, but does not list it as a dependency',
      effect: `Helm installs it all the same, and ${LINT}`,
      fix: 'list {{subject}} {{other}} under dependencies, or remove it from charts/',
    },
    noTemplates: {
      problem: 'chart {{chart}} has no templates directory',
      effect: STRICT_LINT,
      fix: 'add one, which need hold no more than an empty NOTES.txt',
    },
    extension: {
      problem: '{{subject}} does not end in .yaml, .yml, .tpl or .txt',
      effect: `Helm runs it as a template all the same, and ${LINT}`,
      fix: 'rename it, move it out of templates/, or list it in .helmignore',
    },
    releaseTime: {
      problem: '.Release.Time is gone since Helm 3',
      effect: `it is empty, and ${LINT}`,
      fix: 'remove it',
    },
    notCrd: {
      problem: 'this {{subject}} in crds/ is not a CustomResourceDefinition of apiextensions.k8s.io',
      effect: `Helm never upgrades or deletes it, and ${LINT}`,
      fix: 'move it to templates/',
    },
    indent: {
      problem: 'the first line that {{subject}} writes is indented',
      effect: STRICT_LINT,
      fix: 'start it in the first column',
    },
    endpoints: {
      problem: 'Endpoints are deprecated since Kubernetes 1.33',
      effect: STRICT_LINT,
      fix: 'use an EndpointSlice of discovery.k8s.io/v1',
    },
    policyInList: {
      problem: '{{subject}} is on an item of a List',
      effect: `helm uninstall does not see it there, and ${LINT}`,
      fix: 'write the object as a document of its own',
    },
  },
  *checkUnit(unit, world) {
    for (const { name, directory, faults = [] } of unit.charts) {
      for (const fault of faults) {
        const { is, at, subject, other } = fault;
        yield {
          message: is,
          data: { chart: name, subject, other },
          at,
          unit,
          level: isHarmless(fault) ? 'note' : levelInChart(world, unit, directory),
          fix:
            is === 'unknownKey' && subject && other ? respelling(at, subject, onlySlipOf(subject, [other])) : undefined,
        };
      }
    }
  },
});
