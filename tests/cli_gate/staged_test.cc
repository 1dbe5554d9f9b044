#include "project.h"

namespace opcompat {

TEST_CASE("the index is judged and not the work tree") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CHECK(project.Shell("opcompat check --staged").starts_with("Nothing is staged"));
  project.Git({"add", kOps});
  project.Write(kOps, SampleOp("A"));
  CHECK_CONTAINS(project.Expect(1, "opcompat check --staged"), "[dtype-removed]");
}

TEST_CASE("a waiver that is not staged excuses nothing") {
  const Project project(SampleOp("A"), SampleOp("A"));
  if (GENERATE(false, true)) project.Write("opcompat.toml", "");
  project.CommitAll("with a config or without");
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  project.Git({"add", kOps});
  project.Write("opcompat.toml", "[[waiver]]\nop = 'A'\nreason = 'unreleased'\n");
  project.Expect(1, "opcompat check --staged");
  project.Shell("git add opcompat.toml; opcompat check --staged");
}

TEST_CASE("the first commit of a repository can be checked") {
  const TestRepository project;
  project.Write(kOps, SampleOp("A"));
  CHECK_CONTAINS(project.Shell("opcompat init; git add --all; opcompat check --staged"),
                 "first adoption");
}

TEST_CASE("a merge may bring an accepted break but may not add one") {
  const Project project(SampleOp("A") + SampleOp("B"), SampleOp("A") + SampleOp("B"));
  project.Shell("git checkout -b change; git commit --allow-empty -m other; git checkout main");
  const std::string narrow = SampleOp("A", "DT_FLOAT");
  project.Write(kOps, narrow + SampleOp("B") + SampleOp("C"));
  project.Shell("opcompat update --accept-breaking A; git commit -am accepted");
  project.Shell("git checkout change; git merge --no-commit main; opcompat check --staged");

  // Only the other parent has C.
  project.Write(kOps, narrow + SampleOp("B"));
  project.Write(kHistory, narrow + SampleOp("B"));
  CHECK_CONTAINS(project.Expect(1, "git add --all; opcompat check --staged"), "[op-removed]");
}

}  // namespace opcompat
