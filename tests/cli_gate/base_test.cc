#include "base/installation.h"
#include "project.h"

namespace opcompat {

TEST_CASE("editing the history along with the op hides nothing") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  project.Write(kHistory, SampleOp("A", "DT_FLOAT"));
  CHECK(project.Check({}).status == 0);
  CHECK(project.Check({"--base", "HEAD"}).status == 1);
  CHECK(NewFindings(project.SinceHead()) ==
        Names{"error dtype-removed A T", "error history-rewritten A"});
}

TEST_CASE("deleting or outranking or redirecting the history hides nothing") {
  const Project project(SampleOp("A") + SampleOp("B"), SampleOp("A") + SampleOp("B"));
  project.Write(kOps, SampleOp("A"));
  SECTION("deleted") { project.Git({"rm", "-q", kHistory}); }
  SECTION("outranked") { project.Write("ops_history.v2.pbtxt", SampleOp("A")); }
  SECTION("redirected") {
    project.Write("other/past.pbtxt", SampleOp("A"));
    project.Write("opcompat.toml", "history = 'other/past.pbtxt'\n");
  }
  const Names findings = NewFindings(project.SinceHead());
  CHECK(findings.contains("error op-removed B"));
  CHECK(findings.contains("error history-rewritten B"));
}

TEST_CASE("moving a history into a folder rewrites nothing") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Git({"rm", "-q", kHistory});
  project.Write("ops_history_v1/A.pbtxt", SampleOp("A"));
  CHECK(project.SinceHead()["findings"].empty());
  project.CommitAll("folder");
  project.Write("ops_history_v1/A.pbtxt", SampleOp("A", "DT_HALF"));
  CHECK(NewFindings(project.SinceHead()) == Names{"error history-rewritten A"});
}

TEST_CASE("the base is the merge base and not the other branch's tip") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Git({"branch", "topic"});
  project.Write(kOps, SampleOp("A") + SampleOp("B"));
  project.Write(kHistory, SampleOp("A") + SampleOp("B"));
  project.CommitAll("main moves on");
  project.Git({"checkout", "-q", "topic"});
  CHECK(RunForJson({"check", project.path(), "--base", "main"})["findings"].empty());
}

TEST_CASE("a fault that the base had does not fail but a worse one does") {
  const Project project(SampleOp("A", "DT_FLOAT"), SampleOp("A", "DT_HALF, DT_INT8, DT_FLOAT"));
  CHECK(project.Check({"--base", "HEAD"}).status == 0);
  CHECK(FindingKeys(project.SinceHead()) == Names{"error dtype-removed A T"});
  project.Write(kOps, SampleOp("A", "DT_HALF, DT_FLOAT"));
  CHECK(project.Check({"--base", "HEAD"}).status == 0);
  project.Write(kOps, SampleOp("A", "DT_HALF"));
  CHECK(project.Check({"--base", "HEAD"}).status == 1);
}

TEST_CASE("a break against the base's ops is an error without a history and else a warning") {
  const bool has_history = GENERATE(false, true);
  const Project project(SampleOp("A") + SampleOp("B"), has_history ? SampleOp("B") : "");
  project.Write(kOps, SampleOp("B"));
  const nlohmann::json report = project.SinceHead();
  CHECK(NewFindings(report) == Names{has_history ? "warning op-removed A" : "error op-removed A"});
  CHECK(report["findings"][0]["location"] == R"({"path": "ops.pbtxt", "line": 1})"_json);
}

TEST_CASE("a renamed ops file is still compared with the base's") {
  const Project project(SampleOp("A") + SampleOp("B") + SampleOp("C"), "");
  project.Git({"mv", kOps, "mine.pbtxt"});
  project.Write("mine.pbtxt", SampleOp("A", "DT_FLOAT") + SampleOp("B") + SampleOp("C"));
  CHECK(project.Check({"--ops", "mine.pbtxt", "--base", "HEAD"}).status == 1);
}

TEST_CASE("a base with nothing is a first adoption") {
  const Project project("", "");
  project.Write(kOps, SampleOp("A"));
  const ProcessResult result = project.Check({"--base", "HEAD"});
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.output, "first adoption");
}

TEST_CASE("unreadable ops at the base leave nothing pre-existing") {
  const Project project(SampleOp("A", "DT_FLOAT") + "}", SampleOp("A"));
  project.Write(kOps, SampleOp("A", "DT_FLOAT"));
  CHECK(NewFindings(project.SinceHead()) ==
        Names{"error dtype-removed A T", "warning base-unreadable"});

  const Project without_history("op {", "");
  without_history.Write(kOps, SampleOp("A"));
  CHECK(without_history.Check({"--base", "HEAD"}).status == 2);
}

TEST_CASE("a new history entry that the ops do not suit is a warning") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.Write(kHistory, SampleOp("A") + SampleOp("A", "DT_HALF, DT_FLOAT, DT_INT8"));
  CHECK(NewFindings(project.SinceHead()) == Names{"warning history-conflict A"});
}

TEST_CASE("a missing revision is exit 2 with the command that fetches it") {
  const Project project(SampleOp("A"), SampleOp("A"));
  project.CommitAll("second");
  const ProcessResult unknown = project.Check({"--base", "origin/main"});
  CHECK(unknown.status == 2);
  CHECK_CONTAINS(unknown.errors, "git fetch --tags origin main:refs/remotes/origin/main");

  const TempFolder clone;
  RunGit({"clone", "-q", "--depth=1", "file://" + project.path(), "."}, clone.path());
  const ProcessResult shallow = RunOpcompat({"check", "--base", "HEAD^"}, clone.path());
  CHECK(shallow.status == 2);
  CHECK_CONTAINS(shallow.errors, "git fetch --unshallow");
}

TEST_CASE("a revision or a path that starts with a dash never reaches git as an option") {
  const Project project(SampleOp("A"), SampleOp("A"));
  CHECK_CONTAINS(project.Check({"--base=--output=stolen"}).errors, "start with '-'");
  CHECK_CONTAINS(project.Check({"--ops=--output=stolen:ops.pbtxt"}).errors, "start with '-'");
  project.Write("--help/-x.pbtxt", SampleOp("A"));
  project.CommitAll("odd names");
  CHECK(project.Check({"--ops=HEAD:--help/-x.pbtxt", "--history=HEAD:--help"}).status == 0);
  CHECK(project.Check({"--ops=--help/-x.pbtxt", "--base", "HEAD"}).status == 0);
  CHECK_FALSE(std::filesystem::exists(project.path() + "/stolen"));
}

TEST_CASE("the path of a revision is from the root unless it starts with a dot") {
  const Project project(SampleOp("A"), "");
  project.Write("sub/real.pbtxt", SampleOp("B"));
  std::filesystem::create_symlink("real.pbtxt", project.path() + "/sub/ops.pbtxt");
  project.CommitAll("sub");
  const std::string sub = project.path() + "/sub";
  CHECK(RunOpcompat({"export", "HEAD:ops.pbtxt"}, sub).output == SampleOp("A"));
  CHECK(RunOpcompat({"export", "HEAD:./ops.pbtxt"}, sub).output == SampleOp("B"));
  CHECK_CONTAINS(RunOpcompat({"export", "HEAD^:sub"}, sub).errors, "cannot read HEAD^:sub");
}

TEST_CASE("the GIT_DIR of a hook does not hide the base") {
  const TestRepository repository;
  repository.Write("data/ops.pbtxt", SampleOp("A") + SampleOp("B"));
  repository.CommitAll("base");
  repository.Write("data/ops.pbtxt", SampleOp("A"));
  CHECK(RunProcess({.arguments = {SiblingProgram("opcompat"), "check", "--base", "HEAD"},
                    .environment = {"GIT_DIR=" + repository.path() + "/.git"},
                    .folder = repository.path()})
            .status == 1);
}

}  // namespace opcompat
