# The builds that take too long for .ci/run.
name: other builds
on:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  sanitizer:
    strategy:
      fail-fast: false
      matrix:
        preset: [asan, tsan]
    runs-on: ubuntu-latest
    container:
      image: buildpack-deps:bookworm-scm
      # For setarch, below.
      options: --security-opt seccomp=unconfined
    env:
      OPCOMPAT_PRESET: ${{ matrix.preset }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: apt-get update -qq && apt-get install -qq -y clang libclang-rt-dev llvm file python3
      # Clang 14's sanitizers fail at random under the address randomization of newer kernels.
      - run: setarch -R scripts/test
      - if: matrix.preset == 'asan'
        run: setarch -R scripts/fuzz 60
  conda-forge:
    runs-on: ubuntu-latest
    env:
      OPCOMPAT_DEPS: conda
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test
