name: complexity-bot
description: Stops a pull request from shipping code that is fast on three rows and dies on 50,000.
branding:
  icon: trending-up
  color: orange

inputs:
  fail-on:
    description: The lowest severity of a new finding that fails the job (low, medium, high or never). By default, the settings decide.
    default: ""
  sarif-file:
    description: Also write the rows to this file as SARIF.
    default: ""
  token:
    description: Reads the commits that a shallow checkout lacks.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install complexity-bot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/complexity-bot"
        "$RUNNER_TEMP/complexity-bot/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --requirement "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"

    - name: Fetch the change and its merge base
      if: github.event.pull_request || github.event.merge_group
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        TOKEN: ${{ inputs.token }}
      run: |
        # The empty value drops a header that the checkout may have stored, since GitHub refuses two.
        key="http.$GITHUB_SERVER_URL/.extraheader"
        header="Authorization: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
        fetch() {
          GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0="$key" GIT_CONFIG_VALUE_0="" GIT_CONFIG_KEY_1="$key" GIT_CONFIG_VALUE_1="$header" \
            git fetch --quiet --no-tags --no-recurse-submodules "$@" origin "$BASE" "$HEAD"
        }
        if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
          fetch
          exit
        fi
        fetch --depth=100
        if ancestor=$(git merge-base "$BASE" "$HEAD"); then
          # A later common ancestor may lie beyond the depth.
          fetch --shallow-since="$(git log -1 --format=%ct "$ancestor") +0000"
        fi
        git merge-base "$BASE" "$HEAD" > /dev/null || fetch --unshallow

    - name: Check
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        run=("$RUNNER_TEMP/complexity-bot/bin/complexity-bot")
        if [ -n "$BASE" ]; then run+=(check "$BASE...$HEAD"); else run+=(scan); fi
        if [ -n "$SARIF_FILE" ]; then "${run[@]}" --format sarif --fail-on never > "$SARIF_FILE" || true; fi
        "${run[@]}" --format github ${FAIL_ON:+--fail-on "$FAIL_ON"}
