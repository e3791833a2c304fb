/**
 * A chart for any app, of the kind that a repository deploys hundreds of times. One template calls a library, whose
 * helpers hand maps to each other as YAML, and a large schema checks the values. docs/performance.md compares its
 * weight with that of a real one.
 */
const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const lines = (items, make) => items.map(make).join('\n');

/** Each group of the values, with the kind of its items. No app uses the last ones. */
const GROUPS = {
  controllers: 'apps/v1 Deployment',
  services: 'v1 Service',
  configs: 'v1 ConfigMap',
  accounts: 'v1 ServiceAccount',
  ...Object.fromEntries(numbered('extras', 14).map((group) => [group, 'v1 ConfigMap'])),
};
const POD_OPTIONS = ['securityContext', 'nodeSelector', 'tolerations', 'hostname', ...numbered('option', 16)];
const SWITCHES = numbered('feature', 24);

const define = (name, body) => [
  `app/charts/lib/templates/_${name}.tpl`,
  `{{/* Takes a map with the chart's root, and an id or an item. */}}\n{{- define "${name}" -}}\n{{- $root := .root -}}\n${body}\n{{- end -}}\n`,
];
const call = (name, more = '') => `include "${name}" (dict "root" $root ${more})`;
const forEach = (group, body, order = '') =>
  `{{- range $id := keys (${call(`${group}.enabled`)} | fromYaml) ${order} -}}\n{{- $item := ${call(`${group}.get`, '"id" $id')} | fromYaml -}}\n${body}\n{{- end }}`;
const ITEM = '"item" $item';

const BODIES = {
  controllers: `spec:
  replicas: {{ .item.replicas | default 1 }}
  selector:
    matchLabels: {{- ${call('selector')} | nindent 6 }}
  template:
    metadata:
      labels: {{- ${call('labels')} | nindent 8 }}
    spec: {{- ${call('pod', '"item" .item')} | nindent 6 }}`,
  services: `spec:
  selector: {{- ${call('selector')} | nindent 4 }}
  ports:
  {{- range $name, $port := .item.ports }}
    - {name: {{ $name }}, port: {{ $port.port }}}
  {{- end }}`,
  accounts: 'automountServiceAccountToken: false',
};

const helpersOf = ([group, type]) => [
  define(
    `${group}.enabled`,
    `{{- $found := dict -}}
{{- range $id, $item := $root.Values.${group} -}}
  {{- if and (kindIs "map" $item) (dig "enabled" true $item) -}}{{- $_ := set $found $id $item -}}{{- end -}}
{{- end -}}
{{- toYaml $found -}}`,
  ),
  define(
    `${group}.get`,
    `{{- $all := ${call(`${group}.enabled`)} | fromYaml -}}
{{- $item := deepCopy (get $all .id) -}}
{{- $_ := set $item "name" (${call(`${group}.name`, '"id" .id "count" (len $all)')}) -}}
{{- toYaml $item -}}`,
  ),
  define(`${group}.name`, `{{- ${call('fullname')} }}{{ if gt .count 1 }}-{{ .id }}{{ end -}}`),
  define(
    `${group}.validate`,
    `{{- if not (has "name" (keys .item)) -}}{{- fail "an item needs a name" -}}{{- end -}}\n${lines(
      SWITCHES,
      (key) =>
        `{{- if and .item.${key} (not (kindIs "bool" .item.${key})) -}}\n  {{- fail (printf "${key} of %s in ${group} must be true or false" .item.name) -}}\n{{- end -}}`,
    )}`,
  ),
  define(
    `${group}.annotations`,
    `{{- $all := merge (dict) (.item.annotations | default dict) $root.Values.global.annotations -}}\n${lines(
      SWITCHES,
      (key) =>
        `{{- if .item.${key} -}}\n  {{- $_ := set $all "example.com/${key}" (printf "%s-${group}" .item.name) -}}\n{{- end -}}`,
    )}\n{{- toYaml $all -}}`,
  ),
  define(
    `${group}.object`,
    `apiVersion: ${type.split(' ')[0]}
kind: ${type.split(' ')[1]}
metadata:
  name: {{ .item.name }}
  labels: {{- ${call('labels')} | nindent 4 }}
  annotations: {{- ${call(`${group}.annotations`, '"item" .item')} | nindent 4 }}
${BODIES[group] ?? 'data: {{- tpl (toYaml .item.data) $root | nindent 2 }}'}`,
  ),
  define(
    `${group}.render`,
    forEach(group, `{{- ${call(`${group}.validate`, ITEM)} }}\n---\n{{ ${call(`${group}.object`, ITEM)} }}{{ "\\n" }}`),
  ),
];

const SHARED = [
  define('fullname', '{{- $root.Values.global.name | default $root.Release.Name | trunc 63 | trimSuffix "-" -}}'),
  define('selector', `app.kubernetes.io/name: {{ ${call('fullname')} }}`),
  define(
    'labels',
    `{{ ${call('selector')} }}\nhelm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version }}`,
  ),
  define(
    'option',
    `{{- $own := get (${call('controllers.get', '"id" "main"')} | fromYaml) "pod" | default dict -}}
{{- with get $own .key | default (get $root.Values.pod .key) -}}{{- toYaml . -}}{{- end -}}`,
  ),
  define(
    'pod',
    `${lines(POD_OPTIONS, (key) => `{{- with ${call('option', `"key" "${key}"`)} }}\n${key}: {{- . | nindent 2 }}\n{{- end }}`)}
${forEach('accounts', '{{ "\\n" }}serviceAccountName: {{ $item.name }}')}
containers:
{{- range $id, $item := .item.containers }}
  - {{ ${call('container', `"id" $id ${ITEM}`)} | fromYaml | toYaml | nindent 4 }}
{{- end }}`,
  ),
  define(
    'container',
    `name: {{ .id }}
image: {{ printf "%s:%s" .item.image.repository .item.image.tag }}
env:
{{- range $name, $value := .item.env }}
  - {name: {{ $name }}, value: {{ tpl (toString $value) $root | quote }}}
{{- end }}
ports:
${forEach('services', '{{- range $item.ports }}\n  - containerPort: {{ .port }}\n{{- end }}', '| sortAlpha')}
{{- range $key := list "resources" "securityContext" "livenessProbe" "readinessProbe" }}
{{- with get $.item $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}`,
  ),
];

function schema() {
  const described = (type) => ({ type, description: 'Says in a sentence or two what this value is for. '.repeat(2) });
  const closed = (properties) => ({ type: 'object', additionalProperties: false, properties });
  const mapOf = (name) => ({ type: 'object', additionalProperties: { $ref: `#/$defs/${name}` } });
  const each = (keys, type) => Object.fromEntries(keys.map((key) => [key, described(type)]));
  const item = closed({
    ...each(['enabled', ...SWITCHES], 'boolean'),
    ...each(['annotations', 'data', 'ports'], 'object'),
    replicas: described('integer'),
    pod: { $ref: '#/$defs/pod' },
    containers: mapOf('container'),
  });
  const groups = Object.keys(GROUPS);
  return {
    properties: { pod: { $ref: '#/$defs/pod' }, ...Object.fromEntries(groups.map((group) => [group, mapOf(group)])) },
    $defs: {
      ...Object.fromEntries(groups.map((group) => [group, item])),
      pod: closed(each(POD_OPTIONS, ['object', 'array', 'string'])),
      container: closed(
        each(['image', 'env', 'resources', 'securityContext', 'livenessProbe', 'readinessProbe'], 'object'),
      ),
    },
  };
}

export const libraryChart = () => [
  ['app/Chart.yaml', 'apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{name: lib, version: 1.0.0}]\n'],
  ['app/values.schema.json', JSON.stringify(schema(), null, 2)],
  [
    'app/templates/all.yaml',
    `{{- $root := . -}}
{{- $_ := set . "Values" (mergeOverwrite (deepCopy .Values.lib) (deepCopy (omit .Values "lib"))) -}}
${lines(Object.keys(GROUPS), (group) => `{{- ${call(`${group}.render`)} }}`)}\n`,
  ],
  ['app/charts/lib/Chart.yaml', 'apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n'],
  [
    'app/charts/lib/values.yaml',
    `global: {name: '', annotations: {}}\npod: {}\n${lines(
      Object.keys(GROUPS),
      (group) =>
        `${lines(SWITCHES, (key) => `# -- Set ${key} of an item to annotate it. It is off by default.`)}\n${group}: {}`,
    )}\n`,
  ],
  ...SHARED,
  ...Object.entries(GROUPS).flatMap(helpersOf),
];

/** No two apps have the same values. */
export function valuesOfApp(name, index) {
  const port = 8000 + index;
  const probe = () => ({ httpGet: { path: `/${name}/health`, port }, periodSeconds: 10, failureThreshold: 3 });
  const container = (id) => ({
    image: { repository: `ghcr.io/acme/${name}-${id}`, tag: `1.${index}.0` },
    env: {
      INSTANCE: '{{ .Release.Name }}',
      ...Object.fromEntries(numbered('SETTING_', 3 + (index % 12)).map((key) => [key, `${name}-${key}`])),
    },
    resources: { requests: { cpu: `${10 + index}m` }, limits: { memory: '512Mi' } },
    securityContext: { readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    livenessProbe: probe(),
    readinessProbe: probe(),
  });
  return {
    controllers: {
      main: {
        annotations: { 'example.com/team': `team-${index % 7}` },
        pod: { securityContext: { runAsNonRoot: true, runAsUser: 1000 + index } },
        containers: { app: container('app'), ...(index % 4 === 0 && { helper: container('helper') }) },
      },
    },
    services: {
      main: { ports: { http: { port } } },
      ...(index % 5 === 0 && { metrics: { ports: { http: { port: 9000 } } } }),
    },
    accounts: { main: { [SWITCHES[index % SWITCHES.length]]: true } },
    ...(index % 2 === 0 && {
      configs: { main: { data: { url: `https://{{ .Release.Name }}.example.com/${index}` } } },
    }),
  };
}
