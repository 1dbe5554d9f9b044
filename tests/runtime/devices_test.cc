#include <nlohmann/json.hpp>

#include "base/installation.h"
#include "cli_verify/reports.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

std::vector<std::string> VerifyOnPlugin(const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"verify", "--runtime", RealRuntime(), "--plugin",
                                     SiblingProgram("host_device.so")};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

TEST_CASE("a plug-in's wrong kernel is caught, and an op that it lacks is never a pass") {
  SKIP_WITHOUT_RUNTIME();
  const nlohmann::json report = RunForJson(VerifyOnPlugin(
      {"--device", "demo", "--op", "Abs", "--op", "Neg", "--op", "Exp", "--op", "Identity"}));
  const auto statuses = StatusesOf(report);
  CHECK(statuses.at("Abs T DT_FLOAT") == "fail");
  CHECK(statuses.at("Abs T DT_DOUBLE") == "pass");
  CHECK(statuses.at("Neg T DT_FLOAT") == "pass");
  for (const char* cell : {"Neg T DT_HALF", "Exp T DT_FLOAT", "Identity T DT_FLOAT"})
    CHECK(statuses.at(cell) == "no-kernel");

  const nlohmann::json& finding = report.at("findings").at(0);
  CHECK(finding.at("rule") == "kernel-wrong");
  CHECK(finding.at("location").at("path") == SiblingProgram("host_device.so"));
  CHECK_CONTAINS(finding.dump(), "host_device.so --device demo");
}

TEST_CASE("a plug-in's device is the default, and the CPU can still be asked for") {
  SKIP_WITHOUT_RUNTIME();
  const ProcessResult on_device = RunOpcompat(VerifyOnPlugin({"--op", "Abs"}));
  CHECK(on_device.status == 1);
  CHECK_CONTAINS(on_device.output, "the DEMO kernels");
  const ProcessResult on_cpu = RunOpcompat(VerifyOnPlugin({"--op", "Abs", "--device", "cpu"}));
  CHECK(on_cpu.status == 0);
  CHECK_CONTAINS(on_cpu.output, "DEMO kernels too, and those were not run");
}

TEST_CASE("a plug-in's kernels run in a graph too") {
  SKIP_WITHOUT_RUNTIME();
  const auto statuses =
      StatusesOf(RunForJson(VerifyOnPlugin({"--op", "Neg", "--op", "Exp", "--mode", "graph"})));
  CHECK(statuses.at("Neg T DT_FLOAT") == "pass");
  CHECK(statuses.at("Exp T DT_FLOAT") == "no-kernel");
}

TEST_CASE("a device that would go untested is an error") {
  SKIP_WITHOUT_RUNTIME();
  const auto check_error = [](const std::vector<std::string>& arguments, const char* words) {
    const ProcessResult result = RunOpcompat(arguments);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.errors, words);
  };
  check_error({"verify", "--runtime", RealRuntime(), "--load", SiblingProgram("host_device.so")},
              "pass it to --plugin");
  check_error(VerifyOnPlugin({"--device", "gpu"}), "DEMO");
  check_error(VerifyOnPlugin({"--op", "Exp"}), "no kernel was run");
  check_error(VerifyOnPlugin({"--mode", "onednn"}), "oneDNN runs only on the CPU");
  check_error(VerifyOnPlugin({"--mode", "xla"}), "cannot compile for DEMO");
}

}  // namespace
}  // namespace opcompat
