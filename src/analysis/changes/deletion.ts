import type { KubeObject } from '../../model/object.ts';

/** Whether an ApplicationSet deletes an Application that it no longer generates. */
export const deletesApplications = (set: KubeObject): boolean =>
  !['create-only', 'create-update'].includes(set.at('spec', 'syncPolicy', 'applicationsSync').text() ?? '');
