repos:
  - repo: https://github.com/OWNER/opcompat
    rev: COMMIT
    hooks:
      - id: opcompat
