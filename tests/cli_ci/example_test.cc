#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "cli_ci/project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// Runs the action's step as GitHub would, with the program that was built.
ProcessResult RunActionStep(const TempFolder& project, std::vector<std::string> inputs) {
  inputs.push_back("INPUT_PROGRAM=" + SiblingProgram("opcompat"));
  inputs.push_back("GITHUB_STEP_SUMMARY=" + project.path() + "/summary.md");
  return RunProcess({.arguments = {SourcePath("scripts/github-action")},
                     .environment = inputs,
                     .folder = project.path()});
}

}  // namespace

TEST_CASE("the example passes, with its one waiver in use") {
  const nlohmann::json report = RunForJson({"check", SourcePath("examples/fork")});
  CHECK(FindingKeys(report) ==
        std::set<std::string>{"error default-changed ExperimentalDenoise window"});
  CHECK(report["findings"][0]["waived"] == true);
}

TEST_CASE("the example's changes get one verdict as a patch and as a branch") {
  const auto [patch, status, key] = GENERATE(table<std::string, int, std::string>({
      {"changes/add-bfloat16.patch", 0, "info dtype-added BlendFrames T"},
      {"changes/limit-as-input.patch", 1, "error attr-moved-to-input ClipSpikes limit"},
  }));
  const ExampleFork fork;
  const auto keys = FindingKeys(RunForJson({"check", "--patch", patch}, fork.path()));
  CHECK(keys.contains(key));
  fork.Git({"checkout", "-qb", "change"});
  fork.Git({"apply", patch});
  fork.CommitAll("Change");
  CHECK(FindingKeys(RunForJson({"check", "--base", "main"}, fork.path())) == keys);
  CHECK(RunActionStep(fork, {"INPUT_BASE=main"}).status == status);
}

TEST_CASE("the action annotates, writes a summary and keeps its inputs from the shell") {
  const ExampleFork fork;
  fork.Git({"apply", "changes/limit-as-input.patch"});
  const ProcessResult result =
      RunActionStep(fork, {"INPUT_BASE=main", "INPUT_SARIF=$(echo a) b.sarif",
                           "INPUT_ARGUMENTS=--format\njunit=c d.xml\n"});
  CHECK(result.status == 1);
  CHECK(result.output.starts_with("::stop-commands::"));
  CHECK_CONTAINS(result.output, "\n::error file=ops/ops.pbtxt,line=");
  CHECK_CONTAINS(ReadFile(fork.path() + "/summary.md"), "`ClipSpikes`");
  CHECK(std::filesystem::exists(fork.path() + "/$(echo a) b.sarif"));
  CHECK(std::filesystem::exists(fork.path() + "/c d.xml"));

  for (const char* input : {"INPUT_BASE=--help", "INPUT_DIRECTORY=--help"}) {
    const ProcessResult unchecked = RunActionStep(fork, {input});
    CHECK(unchecked.status == 2);
    CHECK_CONTAINS(unchecked.output, "::error title=opcompat::");
  }
}

TEST_CASE("the action and the example's workflows pass actionlint") {
  SKIP_UNLESS(RunProcess({.arguments = {"sh", "-c", "command -v actionlint"}}).status == 0,
              "actionlint is not on the PATH");
  // Of a local action, actionlint checks the metadata and the inputs that workflows give it.
  const ExampleFork fork;
  fork.Write("action.yml", ReadFile(SourcePath("action.yml")));
  for (const auto& file : std::filesystem::directory_iterator(fork.path() + "/.github/workflows")) {
    WriteFileAtomically(
        file.path(), boost::replace_all_copy(ReadFile(file.path()), "OWNER/opcompat@v0.2.0", "./"));
  }
  const ProcessResult result = RunProcess({.arguments = {"actionlint"}, .folder = fork.path()});
  INFO(result.output + result.errors);
  CHECK(result.status == 0);
}

TEST_CASE("the CI page shows the example's files as they are") {
  const std::string page = ReadFile(SourcePath("docs/ci.md"));
  for (const std::string file :
       {".github/workflows/opcompat.yml", ".gitlab-ci.yml", ".pre-commit-config.yaml"}) {
    CHECK_CONTAINS(page, ReadFile(SourcePath("examples/fork/" + file)));
  }
}

}  // namespace opcompat
