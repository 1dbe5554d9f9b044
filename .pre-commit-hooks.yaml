# Both always run: pre-commit does not match deleted files, and deleting a history is a fault.
- id: opcompat
  name: opcompat
  description: Check that the commit keeps saved graphs loading. Downloads opcompat on first use.
  entry: scripts/cached-opcompat check
  args: [--staged]
  language: script
  pass_filenames: false
  always_run: true

- id: opcompat-system
  name: opcompat
  description: The same, with the opcompat that is on the PATH.
  entry: opcompat check
  args: [--staged]
  language: system
  pass_filenames: false
  always_run: true
