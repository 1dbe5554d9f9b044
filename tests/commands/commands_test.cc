// Commands are functions, so these tests start no process.

#include "base/file.h"
#include "base/temp_folder.h"
#include "commands/diff.h"
#include "commands/gate/check.h"
#include "commands/gate/update.h"
#include "commands/models/model.h"
#include "support/catch.h"
#include "support/sample_ops.h"

namespace opcompat {

TEST_CASE("update records what check then compares the ops with") {
  const TempFolder folder;
  folder.Write("ops.pbtxt", SampleOp("A"));
  Workspace workspace({.folder = folder.path()});
  CHECK(ExitCodeOf(RunUpdate(workspace, {.is_dry_run = true})) == ExitCode::kFailed);
  CHECK(ExitCodeOf(RunUpdate(workspace, {})) == ExitCode::kPassed);
  CHECK(RunCheck(workspace, {}).report.findings.empty());

  folder.Write("ops.pbtxt", SampleOp("A", "DT_FLOAT"));
  const CommandResult result = RunCheck(workspace, {});
  REQUIRE(result.report.findings.size() == 1);
  CHECK(result.report.findings[0].rule->id == "dtype-removed");
  CHECK(ExitCodeOf(result) == ExitCode::kFailed);
  CHECK(ExitCodeOf(result, std::nullopt) == ExitCode::kPassed);
}

TEST_CASE("a result has the config's waivers applied") {
  const TempFolder folder;
  folder.Write("opcompat.toml", "[[waiver]]\nop = 'A*'\nreason = 'unreleased'\n");
  Workspace workspace({.folder = folder.path()});
  const CommandResult result =
      RunDiff(workspace, {folder.Write("old.pbtxt", SampleOp("Abs") + SampleOp("B")),
                          folder.Write("new.pbtxt", SampleOp("B"))});
  REQUIRE(result.report.findings.size() == 1);
  CHECK(result.report.findings[0].waived);
  CHECK(ExitCodeOf(result) == ExitCode::kPassed);
}

TEST_CASE("a survey passes if some release can use the model but a named release must") {
  const TempFolder folder;
  const std::string model = folder.Write("model.pbtxt", "node { name: 'n' op: 'Timestamp' }");
  Workspace workspace({.folder = folder.path()});
  CHECK(ExitCodeOf(RunModel(workspace, {.path = model, .against = {"tf:1.1"}})) ==
        ExitCode::kFailed);
  CHECK(ExitCodeOf(RunModel(workspace, {.path = model})) == ExitCode::kPassed);
}

TEST_CASE("a doubt or an incomplete failure is no verdict") {
  CHECK(ExitCodeOf({.doubt = "the base is hidden"}) == ExitCode::kCouldNotCheck);
  CHECK(ExitCodeOf({.has_failed = true, .is_incomplete = true}) == ExitCode::kCouldNotCheck);
  CHECK(ExitCodeOf({.is_incomplete = true}) == ExitCode::kPassed);
}

}  // namespace opcompat
