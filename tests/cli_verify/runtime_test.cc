#include <set>

#include "base/text.h"
#include "cli_verify/reports.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

using nlohmann::json;

TEST_CASE("a run on TensorFlow finds its known faults, and accuses it of no others") {
  SKIP_WITHOUT_RUNTIME();
  const json report = RunForJson({"verify", "--runtime", RealRuntime()});
  std::map<std::string, std::string> errors;
  for (const json& finding : report.at("findings")) {
    if (finding.at("severity") == "error" && finding.at("rule") == "kernel-wrong") {
      errors[finding.at("op")] = finding.dump();
    }
  }
  std::set<std::string> accused;
  for (const auto& [op, message] : errors) accused.insert(op);
  // Each is confirmed, and listed in docs/tensorflow-faults.md.
  CHECK(accused == std::set<std::string>{"Igamma",
                                         "Igammac",
                                         "Mean",
                                         "NotEqual",
                                         "RandomGammaGrad",
                                         "ResourceApplyAdadelta",
                                         "ResourceApplyAdam",
                                         "ResourceApplyAdamWithAmsgrad",
                                         "ResourceApplyCenteredRMSProp",
                                         "ResourceApplyRMSProp",
                                         "ResourceScatterAdd",
                                         "ResourceScatterNdAdd",
                                         "ResourceScatterNdSub",
                                         "ResourceScatterSub",
                                         "ResourceSparseApplyAdadelta",
                                         "ResourceSparseApplyCenteredRMSProp",
                                         "ResourceSparseApplyRMSProp",
                                         "Round",
                                         "SegmentSum",
                                         "Sum"});
  CHECK_CONTAINS(errors["Round"], "wrong in int32 and int64");
  CHECK_CONTAINS(errors["Igamma"], "0.500133");
  CHECK(FindingKeys(report).contains("warning kernel-missing Mod T"));
  CHECK(FindingKeys(report).contains("warning kernel-refuses Where T"));
  CHECK(StatusesOf(report).at("Mod T DT_HALF") == "no-kernel");
}

TEST_CASE("a cell is no-kernel exactly if TensorFlow registers no CPU kernel for it") {
  SKIP_WITHOUT_RUNTIME();
  SKIP_WITHOUT_SHARED();
  const auto statuses = StatusesOf(RunForJson({"verify", "--runtime", RealRuntime()}));
  for (const TsvRow& row : ReadTsv(SharedPath("kernels/dtype-support.tsv"))) {
    if (row.at("declared") != "yes" || row.at("op").starts_with('_')) continue;
    const std::string key = Join({row.at("op"), row.at("attr"), row.at("dtype")}, " ");
    if ((statuses.at(key) == "no-kernel") != (row.at("cpu_kernel") == "no")) FAIL_CHECK(key);
  }
}

TEST_CASE("TensorFlow passes every case that was recorded from it") {
  SKIP_WITHOUT_RUNTIME();
  SKIP_WITHOUT_SHARED();
  std::vector<std::string> arguments = VerifyRecordedVectors();
  arguments.insert(arguments.end(), {"--runtime", RealRuntime()});
  CHECK(RunForJson(arguments).at("cases") ==
        json{{"passed", 3358}, {"failed", 0}, {"untested", 0}});
}

TEST_CASE("against itself as the baseline, a runtime's faults are all pre-existing") {
  SKIP_WITHOUT_RUNTIME();
  const json report = RunForJson({"verify", "--op", "Round", "--op", "Mod", "--op", "Igamma",
                                  "--runtime", RealRuntime(), "--baseline", RealRuntime()});
  CHECK(FindingKeys(report).contains("error kernel-wrong Round T"));
  for (const json& finding : report.at("findings")) CHECK(finding.at("preexisting") == true);
}

}  // namespace
}  // namespace opcompat
