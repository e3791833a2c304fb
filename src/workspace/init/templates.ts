/** The texts that `init` writes. */
import { uniqueBy } from '../../base/collections.ts';
import type { FoundVersion, Source } from '../../model/init.ts';

/** What stands for an address that is not known. Neither can be mistaken for somebody's repository. */
export const UNKNOWN_ACTION = '<OWNER>/synclint@<REF>';
export const UNKNOWN_PACKAGE = '<URL>#<REF>';

export function configurationText(versions: readonly FoundVersion[], baseline: string | undefined): string {
  const unshown = versions.filter(({ file }) => !file);
  const assumed = uniqueBy(unshown, ({ tool }) => tool).map(({ tool, number }) => `#   ${tool}: '${number}'\n`);
  const versionsHint = `
# The repository does not show these versions, so they are assumed. Give yours.
# versions:
${assumed.join('')}`;
  const baselineSetting = `
# Argo CD would take a .json file in this directory for a manifest.
baseline: ${baseline}
`;
  return `# synclint reads this on a laptop, in the hook and in CI. Every key is optional.

# The lowest level that fails: error, warning, note or never.
failOn: warning
${baseline ? baselineSetting : ''}${assumed.length ? versionsHint : ''}
# Files to pass over.
# exclude: [docs/**]

# Other levels for rules, or off. \`synclint rules\` lists them.
# rules:
#   k8s/unknown-kind: note
`;
}

const HOOK_ARGS = 'args: [--base, HEAD, --new-only]';

/** An entry of `repos`, for pre-commit to install synclint itself. */
export const remoteHookText = ({ url, revision }: Source): string => `- repo: ${url}
  rev: '${revision}'
  hooks:
    - id: synclint
      ${HOOK_ARGS}
`;

/** An entry of `repos` that runs the installed command. */
export const localHookText = (command: string): string => `- repo: local
  hooks:
    - id: synclint
      name: synclint
      entry: ${command}
      language: system
      ${HOOK_ARGS}
      pass_filenames: false
      always_run: true
      stages: [pre-commit]
`;

/** A branch's name may hold what YAML or GitHub's patterns would act on. */
const branchPattern = (branch: string) => `'${branch.replace(/^!|\+/g, '\\$&').replaceAll("'", "''")}'`;

export const workflowText = (action: string, defaultBranch: string): string => `name: synclint
on:
  pull_request:
  merge_group:
  # Pull requests share the downloads that this branch has cached.
  push:
    branches: [${branchPattern(defaultBranch)}]
permissions:
  contents: read
  pull-requests: write
# An older run must not write its comment over a newer one's.
concurrency:
  group: synclint-\${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true
jobs:
  synclint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ${action}
        with:
          # Download remote charts, so that a new version is judged by what it renders.
          fetch: true
          # Fail only on what the change brings.
          args: --new-only
          comment: true
          # Code scanning needs a licence in a private repository, and annotations do not.
          upload: false
`;

/** `npmPackage` is a Git URL with a revision. */
export const gitlabJobText = (npmPackage: string, stage = 'test'): string => `synclint:
  stage: ${/^[a-z][\w-]*$/i.test(stage) ? stage : JSON.stringify(stage)}
  image: node:22
  needs: []
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
    SYNCLINT_FETCH: 1
    SYNCLINT_CACHE_DIR: $CI_PROJECT_DIR/.synclint-cache
  cache:
    key: synclint
    paths: [.synclint-cache/charts, .synclint-cache/sources]
    when: always
  before_script:
    - npm install --global --install-links "git+${npmPackage}"
  script:
    # GitLab caches only inside the project, where the downloads must not be taken for its own files.
    - mkdir -p .synclint-cache && echo '*' > .synclint-cache/.gitignore
    - base=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - base=\${base:-$(git rev-parse --quiet --verify HEAD~ || echo HEAD)}
    - synclint diff --base "$base" --format markdown=synclint-diff.md
    # The note needs an access token with the scope api, in the variable SYNCLINT_TOKEN.
    - synclint comment synclint-diff.md
    - synclint --base "$base" --new-only --format gitlab=synclint-quality.json --format junit=synclint-junit.xml
  artifacts:
    when: always
    expose_as: synclint diff
    paths: [synclint-diff.md]
    reports:
      codequality: synclint-quality.json
      junit: synclint-junit.xml
`;
