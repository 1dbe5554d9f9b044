name: opcompat code scanning
on:
  push:
    branches: [main]
permissions:
  actions: read  # upload-sarif needs this in a private repository.
  contents: read
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: recursive
      - uses: OWNER/opcompat@v0.2.0
        with:
          fail-on: never
          sarif: opcompat.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: opcompat.sarif
