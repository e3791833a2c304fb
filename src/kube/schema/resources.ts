import data from './bundled.json' with { type: 'json' };

const RESOURCES = new Map(Object.entries(data.resources).map(([group, names]) => [group, new Set(names)]));

/** The resources and subresources, such as `pods/log`, that some release serves by default in a built-in group. */
export const resourcesOf = (group: string): ReadonlySet<string> | undefined => RESOURCES.get(group);
