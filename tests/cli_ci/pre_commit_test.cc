// The hooks of .pre-commit-hooks.yaml, under the real pre-commit program.

#include "base/file.h"
#include "base/text.h"
#include "cli_ci/project.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("the hook fails on a break before it is committed and afterwards") {
  SKIP_UNLESS(RunShell("command -v pre-commit", "").status == 0, "pre-commit is not on the PATH");
  const TestRepository hooks;
  hooks.Write(".pre-commit-hooks.yaml", ReadFile(SourcePath(".pre-commit-hooks.yaml")));
  hooks.CommitAll("hooks");
  const TestRepository project;
  const auto run = [&](int status, const std::string& script) {
    return project.Expect(status, "export PRE_COMMIT_HOME=$PWD/.git/cache; " + script);
  };
  project.Write(".pre-commit-config.yaml",
                "repos: [{repo: " + hooks.path() + ", hooks: [{id: opcompat-system}], rev: '" +
                    std::string(Trim(hooks.Git({"rev-parse", "HEAD"}))) + "'}]\n");
  project.Write("ops.pbtxt", kWithAxis);
  if (GENERATE(true, false)) project.Write("ops_history.v1.pbtxt", kWithAxis);
  run(0, "pre-commit install; git add --all; git commit -m first; git checkout -b change");
  run(0, "git commit --allow-empty -m harmless; pre-commit run --all-files");
  run(0, "pre-commit run --from-ref main --to-ref HEAD");

  project.Write("ops.pbtxt", kWithoutAxis);
  CHECK_CONTAINS(run(1, "git commit -am break"), "[attr-removed]");
  run(0, "git commit --no-verify -am break");
  CHECK_CONTAINS(run(1, "pre-commit run --all-files"), "[attr-removed]");
  CHECK_CONTAINS(run(1, "pre-commit run --from-ref main --to-ref HEAD"), "[attr-removed]");
  run(0, "git commit --allow-empty -m 'the break is not of this commit'");
}

}  // namespace opcompat
