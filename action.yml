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
    description: Reads the commits and files that a shallow, sparse or blobless checkout lacks.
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
      run: bash "$GITHUB_ACTION_PATH/action.sh" install

    - name: Fetch what the checkout lacks
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action.sh" fetch

    - name: Keep what is known of unchanged files
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/complexity-bot-cache
        key: complexity-bot-${{ runner.os }}-${{ github.sha }}
        restore-keys: complexity-bot-${{ runner.os }}-

    - name: Check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action.sh" check
