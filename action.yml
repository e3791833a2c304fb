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
    description: More command-line options. Quotes group words, and nothing is expanded.
    default: ""
  fail-on:
    description: The lowest level that fails the job (error, warning, note or never).
    default: warning
  base:
    description: The revision to judge the change from, or none. By default, the base of the pull request or push.
    default: ""
  fetch:
    description: With true, download remote charts, bases, repositories and schemas.
    default: "false"
  fetch-hosts:
    description: The only hosts that fetch may contact, such as ghcr.io,*.example.com. By default, any.
    default: ""
  upload:
    description: Upload to code scanning. With false, findings are printed as annotations.
    default: "true"
  category:
    description: Tells several uploads for one commit apart.
    default: synclint

outputs:
  status:
    description: synclint's exit status.
    value: ${{ steps.lint.outputs.status }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.lint.outputs.sarif-file }}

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
      id: base
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        BEFORE: ${{ github.event.before }}
      run: |
        if [ -d "$INPUT_PATH" ]; then cd -- "$INPUT_PATH"; else cd -- "$(dirname -- "$INPUT_PATH")" || true; fi
        base=$INPUT_BASE
        if [ -z "$base" ]; then
          case $GITHUB_EVENT_NAME in
            # HEAD~1 does not resolve in a clone of depth 1, but the commit still names its parents.
            pull_request) base=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | sed -n 1p) ;;
            push) base=$BEFORE ;;
          esac
        fi
        if [[ $base == none || $base =~ ^0*$ ]]; then exit 0; fi
        if ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" > /dev/null; then
          if git fetch --quiet --no-tags --depth=1 --end-of-options origin "$base"; then
            base=$(git rev-parse FETCH_HEAD)
          elif [ -z "$INPUT_BASE" ]; then
            # After a forced push, the earlier commit may be gone.
            echo "::warning title=synclint::The base revision could not be fetched, so the change itself is not judged."
            exit 0
          fi
        fi
        echo "revision=${base//$'\n'/}" >> "$GITHUB_OUTPUT"

    - name: Lint
      id: lint
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_FETCH_HOSTS: ${{ inputs.fetch-hosts }}
        INPUT_UPLOAD: ${{ inputs.upload }}
        BASE: ${{ steps.base.outputs.revision }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/synclint.XXXXXX")
        options=(--color --fail-on "$INPUT_FAIL_ON" --format text --format "sarif=$reports/synclint.sarif")
        options+=(--format "markdown=$reports/summary.md" --format "github=$reports/annotations.txt")
        if [ -n "$BASE" ]; then options+=(--base "$BASE"); fi
        if [ "$INPUT_FETCH" = true ]; then options+=(--fetch); fi
        if [ -n "$INPUT_FETCH_HOSTS" ]; then options+=(--fetch-hosts "$INPUT_FETCH_HOSTS"); fi
        # xargs splits words as a shell does, and runs nothing that they hold.
        xargs printf '%s\0' <<< "$INPUT_ARGS" > "$reports/args"
        while IFS= read -r -d '' word; do
          if [ -n "$word" ]; then options+=("$word"); fi
        done < "$reports/args"

        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.js" "${options[@]}" -- "$INPUT_PATH" || status=$?
        # A crash also gives 1, but leaves no report.
        if [ ! -f "$reports/synclint.sarif" ]; then status=2; fi
        if [ -f "$reports/summary.md" ]; then cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi
        if [ "$INPUT_UPLOAD" != true ] && [ "$status" -le 1 ]; then cat "$reports/annotations.txt"; fi
        printf 'status=%s\nsarif-file=%s\n' "$status" "$reports/synclint.sarif" >> "$GITHUB_OUTPUT"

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
