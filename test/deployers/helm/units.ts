import { Field } from '../../../src/model/field.ts';
import { showUnknowns } from '../../../src/model/unknown.ts';
import { withWorld } from '../../support/run.ts';

export const CHART = { 'charts/shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n' };

/** A chart that prints its values. */
export const ECHO = {
  ...CHART,
  'charts/shop/templates/values.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values}\ndata: {{ toJson .Values }}\n',
};

/** The units of commands and helmfiles, in a shape that is easy to compare. */
export const unitsIn = (files, options = {}) =>
  withWorld(
    files,
    (world) => {
      const place = (at) => {
        const origin = at instanceof Field ? at.origin : at;
        if (origin?.kind !== 'text') return origin && `${origin.file} ${origin.path.join('.')}`;
        const text = files[origin.file];
        return `${origin.file}:${text.slice(0, origin.start).split('\n').length} ${text.slice(origin.start, origin.end)}`;
      };
      const describe = ({ release, invocation, ...unit }) => ({
        label: unit.label,
        name: release.name,
        namespace: release.namespace,
        chart: release.chart.path ?? release.chart.is,
        actions: release.actions.map(({ name }) => name).join(),
        waits: place(release.actions[0].waits.at),
        asksForJobs: place(release.actions[0].asksForJobs.at),
        timeout: release.actions[0].timeout.value,
        waiter: release.waiter,
        version: release.version.assumed ? 'assumed' : release.version.number,
        pin: place(release.version.shownAt),
        flagsUnknown: unit.doubts.includes('flags-unseen'),
        trial: unit.doubts.includes('trial-install'),
        valueFiles: invocation.valueFiles,
        doubts: unit.doubts,
        leavesChartOpen: unit.leavesChartOpen,
        gaps: unit.gaps.map(({ reason }) => showUnknowns(reason)),
        values: JSON.parse(showUnknowns(JSON.stringify(unit.objects[0]?.at('data').value ?? null))),
        objectNamespace: unit.objects[0]?.namespace,
      });
      return world
        .units('helm')
        .filter(({ doubts }) => !doubts.includes('open-input'))
        .map(describe);
    },
    options,
  );
