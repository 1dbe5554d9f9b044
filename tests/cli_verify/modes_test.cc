#include "base/file.h"
#include "base/text.h"
#include "cli_verify/reports.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

using nlohmann::json;

std::vector<std::string> VerifyIn(const std::vector<std::string>& modes,
                                  const std::vector<std::string>& ops) {
  std::vector<std::string> arguments{"verify", "--runtime", RealRuntime()};
  for (const std::string& mode : modes) arguments.insert(arguments.end(), {"--mode", mode});
  for (const std::string& op : ops) arguments.insert(arguments.end(), {"--op", op});
  return arguments;
}

// Returns the report of a sample of ops, whose errors must all be in the mode's section of the
// page of confirmed faults.
json RunSample(const std::string& mode, const std::vector<std::string>& ops) {
  json report = RunForJson(VerifyIn({mode}, ops));
  const std::string page = ReadFile(SourcePath("docs/tensorflow-faults.md"));
  for (const json& finding : report.at("findings")) {
    const std::string op = finding.at("op");
    if (finding.at("severity") == "error" && page.find("`" + op + "`") == std::string::npos)
      FAIL_CHECK("this fault is not in docs/tensorflow-faults.md: " << finding);
  }
  for (const json& cell : report.at("cells")) CHECK(cell.at("mode") == mode);
  return report;
}

std::string ReplayOf(const json& finding) {
  const json& detail = finding.at("details").back();
  REQUIRE(detail.at("label") == "replay");
  return detail.at("value");
}

TEST_CASE("mode xla finds the faults of XLA's own kernels") {
  SKIP_WITHOUT_RUNTIME();
  const auto statuses = StatusesOf(RunSample("xla", {"Mean", "Pow", "Acos", "Less", "AsString"}));
  for (const char* cell : {"Mean T DT_INT32", "Pow T DT_INT32", "Acos T DT_COMPLEX64"}) {
    INFO(cell);
    CHECK(statuses.at(cell) == "fail");
  }
  CHECK(statuses.at("Less T DT_FLOAT") == "pass");
  CHECK(statuses.at("AsString T DT_FLOAT") == "no-kernel");
}

TEST_CASE("mode graph finds a pair of ops whose result the optimizer changes") {
  SKIP_WITHOUT_RUNTIME();
  const json report = RunSample("graph", {"ArgMin", "Log", "MatMul", "Reshape", "Cumsum"});
  const auto statuses = StatusesOf(report);
  CHECK(statuses.at("ArgMin T DT_FLOAT") == "fail");
  CHECK_CONTAINS(report.at("findings").at(0).dump(), "Relu");
  CHECK(statuses.at("MatMul T DT_FLOAT") == "pass");
  // Its kernel is wrong in the same way with and without the optimizer.
  CHECK(statuses.at("Cumsum T DT_BFLOAT16") == "pass");
}

TEST_CASE("mode onednn accuses no op over a scratch output or a guessed input") {
  SKIP_WITHOUT_RUNTIME();
  const json report = RunSample("onednn", {"MatMul", "Relu", "FusedBatchNorm*", "AvgPool", "LRN"});
  CHECK(StatusesOf(report).at("MatMul T DT_FLOAT") == "pass");
}

TEST_CASE("a replay command keeps its mode, and finds the fault again") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  for (const auto& [mode, op] : {std::pair("xla", "Pow"), std::pair("graph", "ArgMin")}) {
    std::vector<std::string> arguments = VerifyIn({mode}, {op});
    arguments.insert(arguments.end(), {"--dtype", "int32"});
    const json finding = RunForJson(arguments).at("findings").at(0);
    CHECK_CONTAINS(finding.at("message").get<std::string>(), fmt::format("(mode {})", mode));
    CHECK(RunShell(ReplayOf(finding), folder.path()).status == 1);
  }
  const std::string output =
      RunShell(fmt::format("TF_ENABLE_ONEDNN_OPTS=1 opcompat verify --op Round --runtime {}",
                           ShellQuote(RealRuntime())),
               folder.path())
          .output;
  CHECK_CONTAINS(output, "mode onednn.");
  CHECK_CONTAINS(output, "--mode onednn\n");
}

TEST_CASE("with several modes, one table shows where they differ") {
  SKIP_WITHOUT_RUNTIME();
  std::vector<std::string> arguments = VerifyIn({"plain", "XLA"}, {"Pow", "Neg"});
  arguments.insert(arguments.end(), {"--dtype", "int32"});
  const std::string output = RunOpcompat(arguments).output;
  CHECK_CONTAINS(output, "plain and xla.");
  const std::size_t table = output.find("Where the modes differ");
  REQUIRE(table != std::string::npos);
  CHECK_CONTAINS(output.substr(table), "Pow");
}

TEST_CASE("the flags for a real build need one, and a mode must be known") {
  for (const char* flag : {"--mode", "--device", "--plugin", "--allow-op"}) {
    const ProcessResult result = RunOpcompat({"verify", flag, "xla"});
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.errors, fmt::format("{} needs --runtime", flag));
  }
  CHECK_CONTAINS(RunOpcompat({"verify", "--runtime", "lib.so", "--mode", "jit"}).errors, "onednn");
}

}  // namespace
}  // namespace opcompat
