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
    description: An opcompat that is already installed. Without it, the action builds one.
    default: ""

runs:
  using: composite
  steps:
    - name: opcompat check
      shell: bash
      env:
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
