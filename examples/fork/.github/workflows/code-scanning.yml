name: opcompat code scanning
on:
  push:
    branches: [main]
permissions:
  contents: read
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/opcompat@main
        with:
          fail-on: never
          sarif: opcompat.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: opcompat.sarif
