#include "project.h"

namespace opcompat {
namespace {

const std::string kThreeOps = SampleOp("A") + SampleOp("C") + SampleOp("E");

// The patch of the work tree, given to `check` in an empty folder.
ProcessResult CheckWithoutFiles(const Project& project, const std::string& context = "-U3") {
  const TempFolder empty;
  return RunOpcompat({"check", "--patch", "-", "--format", "json"}, empty.path(),
                     project.Git({"diff", context}));
}

Names KeysOf(const ProcessResult& result) {
  return FindingKeys(nlohmann::json::parse(result.output));
}

}  // namespace

TEST_CASE("a patch gives the findings of a base check whether or not it is applied") {
  const Project project(kThreeOps, GENERATE(kThreeOps + "", std::string()));
  project.Write(kOps, SampleOp("A", "DT_FLOAT") + SampleOp("B") + SampleOp("E"));
  project.CommitAll("ops");
  REQUIRE(RunOpcompat({"update", "--accept-breaking", "*"}, project.path()).status == 0);
  project.CommitAll("history");
  const nlohmann::json expected =
      RunForJson({"check", "--base", "HEAD~2"}, project.path())["findings"];
  REQUIRE(expected.size() >= 3);

  const std::vector<std::string> patches{project.Git({"diff", "HEAD~2"}),
                                         project.Git({"diff", "--no-prefix", "-U0", "HEAD~2"}),
                                         project.Git({"format-patch", "--stdout", "HEAD~2"})};
  for (const char* revision : {"main", "main~2"}) {
    project.Git({"checkout", "-q", revision});
    for (const std::string& patch : patches) {
      INFO(revision << "\n" << patch);
      const ProcessResult result = project.Check({"--patch", "-", "--format", "json"}, patch);
      INFO(result.errors);
      REQUIRE(result.status == 1);
      CHECK(nlohmann::json::parse(result.output)["findings"] == expected);
    }
    CHECK(project.Git({"status", "--porcelain"}).empty());
  }
}

TEST_CASE("a patch reaches the files of a history folder") {
  const Project project(kThreeOps, "");
  REQUIRE(RunOpcompat({"update", "--history", "compat/ops_history_v2"}, project.path()).status ==
          0);
  project.CommitAll("history");
  project.Write(kOps, SampleOp("A") + SampleOp("B") + SampleOp("E"));
  REQUIRE(RunOpcompat({"update", "--accept-breaking", "C"}, project.path()).status == 0);
  project.CommitAll("rename C to B");
  const std::string patch =
      project.Git({"diff", GENERATE("--find-renames", "--no-renames"), "HEAD^"});
  project.Git({"checkout", "-q", GENERATE("main", "main^")});
  CHECK(KeysOf(project.Check({"--patch", "-", "--format", "json"}, patch)) ==
        Names{"error history-rewritten C", "error op-removed C", "info op-added B"});
}

TEST_CASE("a patch of the history alone is judged by its entries") {
  const Project project(GENERATE(kThreeOps + "", std::string()), kThreeOps);
  project.Write(kHistory, SampleOp("A") + SampleOp("A", "DT_FLOAT") + SampleOp("B") +
                              SampleOp("C") + SampleOp("E", "DT_HALF, DT_FLOAT, DT_INT8"));
  CHECK(KeysOf(project.Check({"--patch", "-", "--format", "json"}, project.Git({"diff"}))) ==
        Names{"error dtype-removed A T", "info op-added B", "error history-rewritten E",
              "info dtype-added E T"});
}

TEST_CASE("a patch that does not fit is exit 2 and so is text that is no patch") {
  const Project project(kThreeOps, kThreeOps);
  project.Write(kOps, SampleOp("A", "DT_HALF, DT_INT8") + SampleOp("C") + SampleOp("E"));
  const std::string patch = project.Git({"diff"});
  project.Write(kOps, SampleOp("A", "DT_BOOL"));
  const ProcessResult misfit = project.Check({"--patch", "-"}, patch);
  CHECK(misfit.status == 2);
  CHECK_CONTAINS(misfit.errors, "fits ops.pbtxt neither");
  CHECK_CONTAINS(project.Check({"--patch", "-"}, "<html>404</html>\n").errors, "no unified diff");
  CHECK(project.Check({"--patch", "-"}, "").status == 2);
}

TEST_CASE("a diff of two files with other names is tried on the ops") {
  const Project project(kThreeOps, kThreeOps);
  project.Write("old.pbtxt", kThreeOps);
  project.Write("new.pbtxt", SampleOp("A") + SampleOp("E"));
  const std::string patch =
      RunProcess({.arguments = {"diff", "-u", "old.pbtxt", "new.pbtxt"}, .folder = project.path()})
          .output;
  CHECK(KeysOf(project.Check({"--patch", "-", "--format", "json"}, patch)) ==
        Names{"error op-removed C"});
}

TEST_CASE("a patch of another library's ops is not taken for ours") {
  const Project project(kThreeOps, kThreeOps);
  project.Write("plugin/ops.pbtxt", kThreeOps);
  project.CommitAll("plugin");
  project.Write("plugin/ops.pbtxt", SampleOp("A"));
  const ProcessResult result = project.Check({"--patch", "-"}, project.Git({"diff"}));
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.output, "Not checked: the patch's changes to plugin/ops.pbtxt.");
}

TEST_CASE("without the files whole blocks prove a change") {
  const Project project(kThreeOps, kThreeOps);
  SECTION("an op comes and goes in the ops") {
    project.Write(kOps, SampleOp("A") + SampleOp("E") + SampleOp("F"));
    const ProcessResult result = CheckWithoutFiles(project, "-U20");
    CHECK(result.status == 1);
    CHECK(KeysOf(result) == Names{"error op-removed C", "info op-added F"});
  }
  SECTION("an op is new in both files") {
    for (const char* file : {kOps, kHistory})
      project.Write(file, SampleOp("A") + SampleOp("B") + SampleOp("C") + SampleOp("E"));
    const ProcessResult result = CheckWithoutFiles(project);
    CHECK(result.status == 0);
    CHECK(KeysOf(result) == Names{"info op-added B"});
  }
  SECTION("an entry is deleted") {
    project.Write(kHistory, SampleOp("A") + SampleOp("E"));
    CHECK(KeysOf(CheckWithoutFiles(project)) == Names{"error history-rewritten C"});
  }
}

TEST_CASE("without the files a doubt is exit 2 and nothing is claimed") {
  const Project project(kThreeOps, kThreeOps);
  SECTION("a change inside an op") {
    project.Write(kOps, SampleOp("A") + SampleOp("C", "DT_FLOAT") + SampleOp("E"));
    const ProcessResult result = CheckWithoutFiles(project);
    CHECK(result.status == 2);
    CHECK(KeysOf(result).empty());
    CHECK_CONTAINS(result.errors, "pass --ops and --history");
  }
  SECTION("an entry whose op may have earlier ones") {
    project.Write(kHistory,
                  SampleOp("A") + SampleOp("A", "DT_FLOAT") + SampleOp("C") + SampleOp("E"));
    const ProcessResult result = CheckWithoutFiles(project);
    CHECK(result.status == 2);
    CHECK(KeysOf(result) == Names{"info history-entry-added A"});
    CHECK(KeysOf(CheckWithoutFiles(project, "-U99")) == Names{"error dtype-removed A T"});
  }
}

TEST_CASE("a patch that moves the history folder does not pass for a first history") {
  const Project project(kThreeOps, "");
  REQUIRE(RunOpcompat({"update", "--history", "ops_history_v1"}, project.path()).status == 0);
  project.CommitAll("history");
  project.Git({"mv", "ops_history_v1", "ops_history_v2"});
  project.Git({"rm", "-qf", "ops_history_v2/C.pbtxt"});
  project.CommitAll("move, and lose C");
  const std::string patch =
      project.Git({"diff", GENERATE("--find-renames", "--no-renames"), "HEAD^"});
  project.Git({"checkout", "-q", GENERATE("main", "main^")});
  CHECK(project.Check({"--patch", "-"}, patch).status == 1);
}

TEST_CASE("a patch that adds a second list of ops does not pass for a first adoption") {
  const Project project("", kThreeOps);
  project.Git({"rm", "-q", kHistory});
  project.Write("tensorflow/core/ops/ops.pbtxt", kThreeOps);
  project.CommitAll("ops");
  project.Write("tensorflow/core/ops/ops.pbtxt", SampleOp("A"));
  project.Write("data/ops.pbtxt", SampleOp("Decoy"));
  project.CommitAll("decoy");
  const ProcessResult result = project.Check({"--patch", "-"}, project.Git({"diff", "HEAD^"}));
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.output, "[op-removed]");
}

TEST_CASE("an empty or a coloured patch is refused with its cause") {
  const Project project(kThreeOps, "");
  CHECK_CONTAINS(project.Check({"--patch", "-"}, "").errors, "since it is empty");
  project.Write(kOps, SampleOp("A"));
  CHECK_CONTAINS(project.Check({"--patch", "-"}, project.Git({"diff", "--color"})).errors,
                 "--no-color");
}

TEST_CASE("a patch reaches ops behind a symlink, and not another project's") {
  const TestRepository repository;
  repository.Write("a/ops.pbtxt", kThreeOps);
  repository.Write("b/ops.pbtxt", kThreeOps);
  std::filesystem::create_symlink("b/ops.pbtxt", repository.path() + "/ops.pbtxt");
  repository.CommitAll("base");
  repository.Write("b/ops.pbtxt", SampleOp("A") + SampleOp("C"));
  const std::string patch = repository.Git({"diff"});
  CHECK(RunOpcompat({"check", "--patch", "-"}, repository.path(), patch).status == 1);
  CHECK(RunOpcompat({"check", "a", "--patch", "-"}, repository.path(), patch).status == 0);
}

}  // namespace opcompat
