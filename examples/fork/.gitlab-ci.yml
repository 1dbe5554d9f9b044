opcompat:
  image: buildpack-deps:bookworm-scm
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
    OPCOMPAT_CACHE: $CI_PROJECT_DIR/.opcompat-cache
  cache:
    key: opcompat
    paths: [.opcompat-cache]
    when: always
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - git clone --depth 1 --branch v0.2.0 https://github.com/OWNER/opcompat /tmp/opcompat
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
    - >-
      /tmp/opcompat/scripts/cached-opcompat check ${base:+--base "$base"}
      --format text --format gitlab=code-quality.json --format junit=junit.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
