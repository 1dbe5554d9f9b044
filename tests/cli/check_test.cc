#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {

TEST_CASE("check puts errors first and groups harmless changes and says what to run") {
  const TempFolder project;
  project.Write("ops_history.v1.pbtxt", SampleOp("A") + SampleOp("B") + SampleOp("C"));
  const std::string wider = "DT_HALF, DT_FLOAT, DT_BFLOAT16";
  project.Write("ops.pbtxt",
                SampleOp("A", wider) + SampleOp("B", wider) + SampleOp("C", "DT_FLOAT"));
  const ProcessResult result = RunOpcompat({"check"}, project.path());
  CHECK(result.status == 1);
  CHECK(result.errors.empty());
  CHECK(result.output == R"(Checked 3 ops in ops.pbtxt against 3 entries in ops_history.v1.pbtxt.

ops.pbtxt:43: error: C: T no longer allows half [dtype-removed]
    breaks: old graphs on the new build
    fix: Keep allowing the dtype, even if it has no kernel.

info: 2 ops: T now allows bfloat16 [dtype-added]
    in A and B

The history is behind by 2 ops. Fix the errors, then run: opcompat update
1 error, 0 warnings, 2 infos
)");
}

TEST_CASE("the JSON report has the keys of the contract") {
  const TempFolder project;
  project.Write("old.pbtxt", SampleOp("A", "DT_FLOAT"));
  const ProcessResult result =
      RunOpcompat({"diff", "old.pbtxt", "-", "--format", "json"}, project.path(), SampleOp("A"));
  const auto report = nlohmann::json::parse(result.output);
  CHECK(result.status == 0);
  CHECK(report["schema"] == 1);
  CHECK(report["summary"] == R"({"errors": 0, "warnings": 0, "infos": 1})"_json);
  const auto expected = R"({"rule": "dtype-added", "severity": "info", "op": "A", "subject": "T",
      "message": "T now allows half", "backward": true, "forward": false, "waived": false,
      "preexisting": false, "location": {"path": "<stdin>", "line": 7}})"_json;
  for (const auto& item : expected.items())
    CHECK(report["findings"].at(0)[item.key()] == item.value());
}

TEST_CASE("fail-on lowers the bar") {
  const TempFolder project;
  project.Write("old.pbtxt", SampleOp("A"));
  project.Write("new.pbtxt", SampleOp("A", "DT_HALF, DT_FLOAT", "deprecation { version: 9 }"));
  CHECK(RunOpcompat({"diff", "old.pbtxt", "new.pbtxt"}, project.path()).status == 0);
  CHECK(RunOpcompat({"diff", "old.pbtxt", "new.pbtxt", "--fail-on", "warning"}, project.path())
            .status == 1);
}

TEST_CASE("check takes the highest version of a history and a folder over a file") {
  const TempFolder project;
  const std::string ops = "tensorflow/core/ops/";
  project.Write(ops + "ops.pbtxt", SampleOp("A"));
  project.Write(ops + "compat/ops_history.v9.pbtxt", SampleOp("Stale"));
  project.Write(ops + "compat/ops_history.v10.pbtxt", "");
  project.Write(ops + "compat/ops_history_v10/A.pbtxt", SampleOp("A"));
  project.Write(ops + "compat/ops_history_v10/BUILD", "not a text proto");
  const ProcessResult result = RunOpcompat({"check"}, project.path());
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.output, "against 1 entry in tensorflow/core/ops/compat/ops_history_v10.");
}

TEST_CASE("what cannot be checked is exit 2 with its cause") {
  const TempFolder project;
  const auto error_of = [&](const std::vector<std::string>& arguments) {
    const ProcessResult result = RunOpcompat(arguments, project.path(), SampleOp("A"));
    CHECK(result.status == 2);
    CHECK(result.output.empty());
    return result.errors;
  };
  CHECK_CONTAINS(error_of({"check"}), "found no ops.pbtxt");
  project.Write("ops.pbtxt", "# nothing yet\n");
  CHECK_CONTAINS(error_of({"check"}), "ops.pbtxt: empty");
  project.Write("ops.pbtxt", SampleOp("A"));
  CHECK_CONTAINS(error_of({"check"}), "found no history");
  CHECK_CONTAINS(error_of({"check", "--history", "typo.pbtxt"}), "typo.pbtxt");
  CHECK_CONTAINS(error_of({"check", "--ops", "-", "--history", "-"}), "only once");
  CHECK_CONTAINS(error_of({"check", "--base", ""}), "empty");
  CHECK_CONTAINS(error_of({"diff", ".", "."}), "did you mean ops.pbtxt?");
  CHECK_CONTAINS(error_of({"chek"}), "did you mean 'check'?");
  CHECK_CONTAINS(error_of({"check", "--histroy", "x"}), "did you mean '--history'?");
  CHECK_CONTAINS(error_of({"diff", "tf:1.16", "tf:2.19"}), "its neighbours are");
  CHECK_CONTAINS(error_of({"diff", "tf:2.99", "tf:2.19"}), "tf:2.99 is not bundled");
}

TEST_CASE("an op file from elsewhere is not held to the working folder's history") {
  const TempFolder elsewhere;
  const std::string ops = elsewhere.Write("ops.pbtxt", SampleOp("A"));
  CHECK_CONTAINS(RunOpcompat({"check", "--ops", ops}, SourcePath("data")).errors,
                 "found no history");
}

TEST_CASE("an unknown field is named in a warning by check and diff alike") {
  const TempFolder project;
  project.Write("ops.pbtxt", SampleOp("A", "DT_POSIT", "is_pure: true"));
  REQUIRE(RunOpcompat({"update"}, project.path()).status == 0);
  CHECK(FindingKeys(RunForJson({"check"}, project.path())) ==
        std::set<std::string>{"warning unknown-field A"});
  const nlohmann::json diff = RunForJson({"diff", "ops.pbtxt", "ops.pbtxt"}, project.path());
  CHECK(diff["findings"].empty());
  CHECK_CONTAINS(diff["notes"].at(0).get<std::string>(), "warning: A: unknown field 'is_pure'");
}

TEST_CASE("colour is for a terminal only and NO_COLOR turns it off") {
  const auto on_terminal = [](const std::string& no_color) {
    const std::string command = ShellQuote(SiblingProgram("opcompat")) + " diff tf:2.11 tf:2.12";
    return RunProcess({.arguments = {"script", "-qc", command, "/dev/null"},
                       .environment = {"NO_COLOR=" + no_color, "SHELL=/bin/sh"}})
        .output;
  };
  CHECK_CONTAINS(on_terminal(""), "\x1b[1;31merror:");
  CHECK_CONTAINS(on_terminal("1"), "\nerror: ");
  CHECK_LACKS(on_terminal("1"), "\x1b");
  CHECK_LACKS(RunOpcompat({"diff", "tf:2.11", "tf:2.12"}).output, "\x1b");
}

TEST_CASE("the bundled data passes and is current") {
  CHECK(RunForJson({"check", SourcePath("")})["findings"].empty());
  CHECK(RunOpcompat({"update", SourcePath(""), "--check"}).status == 0);
  const std::string ops = ReadFile(SourcePath("data/ops.pbtxt"));
  CHECK((RunOpcompat({"export", "tf:2.19.1"}).output == ops));
  for (const char* prose : {" summary:", " description:", " explanation:"}) {
    CHECK(ops.find(prose) == std::string::npos);
  }
}

}  // namespace opcompat
