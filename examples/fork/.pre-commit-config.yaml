repos:
  - repo: https://github.com/OWNER/opcompat
    rev: v0.2.0
    hooks:
      - id: opcompat
