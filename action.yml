name: synclint
description: Finds what would break a Flux, Argo CD or Helm sync, with no cluster
branding:
  icon: check-circle
  color: blue

inputs:
  path:
    description: What to report on. The whole repository is still the context.
    default: .
  args:
    description: More options of the lint. The diff gets those that it takes. Quotes group words, and nothing is expanded.
    default: ""
  fail-on:
    description: The lowest level that fails the job (error, warning, note or never). By default, the configuration's failOn, else warning.
    default: ""
  base:
    description: The revision to judge the change from, or none. By default, the base of the pull request, merge group or push.
    default: ""
  fetch:
    description: With true, download remote charts, bases, repositories and schemas.
    default: "false"
  fetch-hosts:
    description: The only hosts that fetch may contact, such as ghcr.io,*.example.com. By default, any.
    default: ""
  cache:
    description: With fetch, keep the downloads in the repository's cache, which pull requests from forks can read too.
    default: "true"
  diff:
    description: Put what the change does to the deployed objects in the job summary.
    default: "true"
  comment:
    description: With true, also keep the diff in one comment on the pull request. It needs pull-requests write permission.
    default: "false"
  token:
    description: The token that writes the comment. No other step gets it.
    default: ${{ github.token }}
  upload:
    description: Upload to code scanning. With false, findings are printed as annotations.
    default: "true"
  category:
    description: Tells apart the uploads, comments and caches of several runs for one commit.
    default: synclint

outputs:
  status:
    description: synclint's exit status.
    value: ${{ steps.lint.outputs.status }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.lint.outputs.sarif-file }}
  diff-file:
    description: The path of the diff in Markdown. It is empty if there is no base.
    value: ${{ steps.diff.outputs.file }}

# The steps of dist/action.js are in src/cli/action/steps.ts.
runs:
  using: composite
  steps:
    - name: Build synclint
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node scripts/build.mjs

    - name: Find the base revision
      id: prepare
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_CATEGORY: ${{ inputs.category }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" prepare

    # No entry has the bare prefix as its key, so the newest one that starts with it is restored.
    - name: Restore the downloads
      id: restore
      if: steps.prepare.outputs.cache-prefix != ''
      uses: actions/cache/restore@v4
      with:
        path: |
          ${{ steps.prepare.outputs.cache-dir }}/charts
          ${{ steps.prepare.outputs.cache-dir }}/sources
        key: ${{ steps.prepare.outputs.cache-prefix }}
        restore-keys: ${{ steps.prepare.outputs.cache-prefix }}

    # Findings do not fail this step, so the later ones run. The last step gives the verdict.
    - name: Lint
      id: lint
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_FETCH_HOSTS: ${{ inputs.fetch-hosts }}
        BASE: ${{ steps.prepare.outputs.base }}
        REPORTS: ${{ steps.prepare.outputs.reports }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        SYNCLINT_DOCS_URL: ${{ steps.prepare.outputs.docs-url }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_UPLOAD: ${{ inputs.upload }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" lint

    - name: Show what will change
      id: diff
      if: inputs.diff == 'true' || inputs.comment == 'true'
      continue-on-error: true
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_FETCH_HOSTS: ${{ inputs.fetch-hosts }}
        BASE: ${{ steps.prepare.outputs.base }}
        REPORTS: ${{ steps.prepare.outputs.reports }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
        SYNCLINT_DOCS_URL: ${{ steps.prepare.outputs.docs-url }}
        LINT_STATUS: ${{ steps.lint.outputs.status }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" diff

    - name: Comment on the pull request
      if: inputs.comment == 'true' && steps.diff.outputs.file != ''
      continue-on-error: true
      shell: bash
      env:
        INPUT_CATEGORY: ${{ inputs.category }}
        DIFF_FILE: ${{ steps.diff.outputs.file }}
        SYNCLINT_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/cli.js" comment --category="$INPUT_CATEGORY" "$DIFF_FILE"

    - name: See whether the downloads have changed
      id: downloads
      if: always() && steps.prepare.outputs.cache-prefix != ''
      shell: bash
      env:
        PREFIX: ${{ steps.prepare.outputs.cache-prefix }}
        RESTORED_KEY: ${{ steps.restore.outputs.cache-matched-key }}
        SYNCLINT_CACHE_DIR: ${{ steps.prepare.outputs.cache-dir }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" cache-key

    - name: Save the downloads
      if: always() && steps.downloads.outputs.key != ''
      uses: actions/cache/save@v4
      with:
        path: |
          ${{ steps.prepare.outputs.cache-dir }}/charts
          ${{ steps.prepare.outputs.cache-dir }}/sources
        key: ${{ steps.downloads.outputs.key }}

    # After status 2 the report may be partial, and uploading it would close open alerts.
    - name: Upload to code scanning
      if: inputs.upload == 'true' && (steps.lint.outputs.status == '0' || steps.lint.outputs.status == '1')
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Give the verdict
      if: always()
      shell: bash
      env:
        STATUS: ${{ steps.lint.outputs.status }}
      run: exit "${STATUS:-2}"
