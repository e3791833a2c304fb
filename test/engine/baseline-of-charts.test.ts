import { expect, it } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { synclint } from '../support/run.ts';

// Release 0.1.0 wrote this baseline, with the helm program. Its findings lie in helpers, values and templates.
const FILES = `
-- shop/Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
-- shop/values.yaml --
ttl: 60
resources:
  limits: {memory: 1Gi}
hook:
  helm.sh/hook: pre-instal
-- shop/templates/_helpers.tpl --
{{- define "labels" -}}
app: shop
version: 1.5
{{- end }}
{{- define "stamp" }}{{ now | date "20060102" }}{{ end }}
-- shop/templates/job.yaml --
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ include "stamp" . }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  ttlSecondsAfterFinished: {{ .Values.ttl }}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: shop:1.0.0
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
-- shop/templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: key
stringData:
  key: {{ randAlphaNum 16 }}
-- shop/templates/seed.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: seed
  annotations:
    {{- toYaml .Values.hook | nindent 4 }}
-- broken/Chart.yaml --
apiVersion: v2
name: broken
version: 1.0.0
-- broken/templates/_helpers.tpl --
{{- define "name" }}{{ .Chart.Name.First }}{{ end }}
-- broken/templates/a.yaml --
name: {{ include "name" . }}
-- prod.yaml --
tll: 5
Ttl: 5
-- deploy.sh --
helm upgrade --install shop ./shop -f prod.yaml
-- baseline.json --
{
  "version": 1,
  "findings": [
    {"fingerprint":"7d6bcaa3859dd4750d924eb7bcd0bf644883e6212320032ffb8a2ada3f2bc730","rule":"input/build-failed","file":"broken/templates/_helpers.tpl","object":""},
    {"fingerprint":"0849456ef536603a36827d75f8cab8928e058343ff59c318b83ce260d9094a85","rule":"helm/values-unused","file":"prod.yaml","object":""},
    {"fingerprint":"329dc91c6fcc7e79271d55c2dd41268545f1fd100c13f8674d1d4ebdd24c132b","rule":"helm/job-name-unstable","file":"shop/templates/_helpers.tpl","object":""},
    {"fingerprint":"b3502aa4fb0d73d1774118dc32a49b8bb2ee7db797feb16bdbe51073793940f4","rule":"k8s/job-invalid","file":"shop/templates/_helpers.tpl","object":""},
    {"fingerprint":"21331cbe19f9d353a6b40709f4ee986c7cf0926840452b2647b875216e71a085","rule":"helm/unstable-output","file":"shop/templates/secret.yaml","object":""},
    {"fingerprint":"70eebb72536ba1058b4adca55fc0cbfc7708de5c0d2cea844fbe635f4c15889d","rule":"helm/hook-invalid","file":"shop/values.yaml","object":""}
  ]
}
`;

it('hides the findings in charts that the first release put in a baseline', async () => {
  const { stdout } = await synclint(makeRepository(FILES), ['--baseline', 'baseline.json', '--format', 'json']);
  expect(JSON.parse(stdout)).toMatchObject({ findings: [], summary: { baselined: 6 } });
});
