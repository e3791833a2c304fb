import { describe, expect, it } from 'vitest';
import { unitsIn } from './units.ts';

const REMOTE = 'oci://ghcr.io/acme/shop';
const WORKFLOW = '.github/workflows/deploy.yml';

describe('GitHub', () => {
  it('points into each style of scalar', async () => {
    const steps = `jobs:
  deploy:
    steps:
      - run: | # --wait
          echo --wait
          helm upgrade a ${REMOTE} \\
            --wait
      - run: >-
          helm upgrade b ${REMOTE}
          --atomic
      - run: "helm upgrade \\"c\\" ${REMOTE} --wait"
      - run: helm upgrade d ${REMOTE} --set a=\${{ inputs.a || 'b c' }}
          --wait
`;
    for (const text of [steps, steps.replaceAll('\n', '\r\n')]) {
      expect(
        (await unitsIn({ [WORKFLOW]: text })).map(({ name, waits, flagsUnknown }) => [name, waits, flagsUnknown]),
      ).toEqual([
        ['a', `${WORKFLOW}:7 --wait`, false],
        ['b', `${WORKFLOW}:10 --atomic`, false],
        ['c', `${WORKFLOW}:11 --wait`, false],
        ['d', `${WORKFLOW}:13 --wait`, false],
      ]);
    }
  });

  it('resolves env at each level, but not what a step exports', async () => {
    const text = `env: {NAME: workflow, NS: workflow, FLAGS: --wait, LIMIT: 1m}
jobs:
  deploy:
    env: {NS: job}
    steps:
      - run: echo "LIMIT=$(cat limit)" >> "$GITHUB_ENV"
      - env: {NAME: "step-\${{ env.NS }}"}
        run: helm upgrade $NAME ${REMOTE} -n \${{ env.NS }} $FLAGS --timeout $LIMIT
      - shell: pwsh
        run: helm upgrade other ${REMOTE}
`;
    expect(await unitsIn({ [WORKFLOW]: text })).toMatchObject([
      { name: 'step-job', namespace: 'job', waits: `${WORKFLOW}:1 --wait`, timeout: undefined },
    ]);
  });

  it('makes a unit of each distinct combination of a matrix', async () => {
    const text = `jobs:
  deploy:
    strategy:
      matrix:
        env: [qa, prod, old]
        kube: [a, b]
        exclude: [{env: old}]
        include: [{env: prod, ns: live}, {env: demo, ns: demo}]
    steps:
      - run: helm upgrade \${{ matrix.env }} ${REMOTE} -n \${{ matrix.ns }}
`;
    expect((await unitsIn({ [WORKFLOW]: text })).map(({ name, namespace }) => `${namespace}/${name}`)).toEqual([
      'default/qa',
      'live/prod',
      'demo/demo',
    ]);
  });

  it('stops at 16 combinations', async () => {
    const values = Array.from({ length: 20 }, (_, n) => `v${n}`);
    const text = `jobs:\n  deploy:\n    strategy: {matrix: {a: [${values}]}}\n    steps:\n      - run: helm upgrade \${{ matrix.a }} ${REMOTE}\n`;
    expect(await unitsIn({ [WORKFLOW]: text })).toHaveLength(16);
  });

  it('takes the version, the cluster and the directory from the job', async () => {
    const text = `defaults: {run: {working-directory: ops}}
jobs:
  test:
    steps:
      - uses: helm/kind-action@v1
      - {uses: azure/setup-helm@v4, with: {version: 3.10}}
      - run: helm install a ${REMOTE} -f values.yaml
  ship:
    container: alpine/helm:4.0.5
    steps:
      - {run: helm install b ${REMOTE} -f values.yaml, working-directory: .}
`;
    expect(await unitsIn({ [WORKFLOW]: text, 'ops/values.yaml': '', 'values.yaml': '' })).toMatchObject([
      { trial: true, leavesChartOpen: true, version: '3.10', valueFiles: ['ops/values.yaml'] },
      { trial: false, version: '4.0.5', valueFiles: ['values.yaml'] },
    ]);
  });

  it('reads composite actions, and passes over a workflow that is not YAML', async () => {
    const files = {
      'ship/action.yml': `runs:\n  using: composite\n  steps:\n    - shell: bash\n      run: helm install a ${REMOTE} -f $GITHUB_ACTION_PATH/values.yaml \${{ inputs.flags }}\n`,
      'ship/values.yaml': '',
      [WORKFLOW]: 'jobs: [helm install',
    };
    expect(await unitsIn(files)).toMatchObject([{ valueFiles: ['ship/values.yaml'], flagsUnknown: true }]);
  });
});

describe('GitLab', () => {
  it('follows includes, extends, anchors and references', async () => {
    const files = {
      '.gitlab-ci.yml': `include: [{local: /ci/*.yml}, {remote: https://example.com/a.yml}]
variables: {NS: global, NAME: "shop-$TIER"}
default: {image: "alpine/helm:3.19.0"}
.tier: &tier {TIER: prod}
prod:
  extends: [.base, .deploy]
  variables: {<<: *tier}
qa:
  extends: .base
  variables: {TIER: {value: qa}}
  before_script: [k3d cluster create]
  script: [!reference [.deploy, script], true]
`,
      'ci/deploy.yml': `.base: {variables: {NS: base}, script: [exit 1]}
.deploy:
  script:
    - cd "$CI_PROJECT_DIR/ops"
    - helm upgrade $NAME ${REMOTE} -n $NS -f values.yaml
      --wait
`,
      'ops/values.yaml': '',
    };
    const shared = {
      namespace: 'base',
      waits: 'ci/deploy.yml:6 --wait',
      version: '3.19.0',
      valueFiles: ['ops/values.yaml'],
    };
    expect(await unitsIn(files)).toMatchObject([
      { ...shared, name: 'shop-prod', trial: false },
      { ...shared, name: 'shop-qa', trial: true },
    ]);
  });

  it('ends on cycles, and does not trust a variable that a rule sets', async () => {
    const text = `include: .gitlab-ci.yml
variables: {A: $B, B: $A, FLAGS: ""}
.loop: {extends: deploy, script: &self [!reference [.loop, script], *self]}
deploy:
  extends: .loop
  rules: [{if: $CI, variables: {FLAGS: --wait}}]
  script: ["helm upgrade $A ${REMOTE} $FLAGS", !reference [.loop, script]]
`;
    expect(await unitsIn({ '.gitlab-ci.yml': text })).toMatchObject([{ name: 'release-name', flagsUnknown: true }]);
  });
});
