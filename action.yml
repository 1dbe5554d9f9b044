name: opcompat
description: Fail a pull request whose TensorFlow op definitions would break saved graphs
branding:
  icon: check-circle
  color: orange

inputs:
  directory:
    description: The folder with opcompat.toml, or with ops.pbtxt
    default: .
  base:
    description: >-
      The revision to compare with. The default is the target of a pull request or a merge queue;
      on other events the ops are checked against their own history.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
  ops:
    description: Today's ops, if the config does not name them
    default: ""
  history:
    description: Their history, if the config does not name it
    default: ""
  config:
    description: A config other than the folder's opcompat.toml
    default: ""
  fail-on:
    description: error, warning, info or never
    default: error
  sarif:
    description: Also write a SARIF report to this file
    default: ""
  arguments:
    description: More arguments for opcompat check, one a line
    default: ""
  program:
    description: An opcompat that is already installed. Without it, the action downloads its own version.
    default: ""
  sha256:
    description: The checksum that the download must have. The default is the one that the release lists.
    default: ""

runs:
  using: composite
  steps:
    - name: Name the cache
      id: cache
      if: inputs.program == ''
      shell: bash
      env:
        OPCOMPAT_SHA256: ${{ inputs.sha256 }}
      run: echo "key=$("$GITHUB_ACTION_PATH/scripts/cached-opcompat" --cache-key)" >>"$GITHUB_OUTPUT"

    - id: restore
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/opcompat
        key: ${{ steps.cache.outputs.key }}

    - name: Download or build opcompat
      if: inputs.program == ''
      shell: bash
      env:
        OPCOMPAT_CACHE: ${{ runner.temp }}/opcompat
        OPCOMPAT_SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        if [ -n "$ACTION_REPOSITORY" ]; then
          export OPCOMPAT_RELEASES_URL=${OPCOMPAT_RELEASES_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}
        fi
        "$GITHUB_ACTION_PATH/scripts/cached-opcompat" --version

    # This is a step of its own, since actions/cache saves nothing after a failed check.
    - if: inputs.program == '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/opcompat
        key: ${{ steps.cache.outputs.key }}

    - name: opcompat check
      shell: bash
      env:
        OPCOMPAT_CACHE: ${{ runner.temp }}/opcompat
        OPCOMPAT_SHA256: ${{ inputs.sha256 }}
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPS: ${{ inputs.ops }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
