#include <map>

#include "base/file.h"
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
  const auto statuses = StatusesOf(report);
  std::map<std::string, std::string> errors;
  for (const json& finding : report.at("findings")) {
    if (finding.at("severity") == "error" && finding.at("rule") == "kernel-wrong") {
      errors[finding.at("op")] = finding.dump();
    }
  }
  const std::string confirmed = ReadFile(SourcePath("docs/tensorflow-faults.md"));
  for (const auto& [op, finding] : errors) {
    if (confirmed.find("`" + op + "`") == std::string::npos)
      FAIL_CHECK("this fault is not in docs/tensorflow-faults.md: " << finding);
  }
  for (const char* cell : {"Cumsum T DT_BFLOAT16", "AvgPool T DT_HALF", "Softmax T DT_HALF",
                           "Erfinv T DT_FLOAT", "DivNoNan T DT_COMPLEX128", "Sqrt T DT_COMPLEX64",
                           "Rsqrt T DT_BFLOAT16", "UnsortedSegmentMax T DT_FLOAT",
                           "TopKV2 T DT_FLOAT", "ArgMax T DT_FLOAT", "Cast SrcT DT_DOUBLE"}) {
    INFO(cell);
    CHECK(statuses.at(cell) == "fail");
  }
  CHECK_CONTAINS(errors["Round"], "wrong in int32 and int64");
  CHECK_CONTAINS(errors["Igamma"], "0.500133");
  CHECK(FindingKeys(report).contains("warning kernel-missing Mod T"));
  CHECK(FindingKeys(report).contains("warning kernel-refuses Where T"));
  CHECK(statuses.at("Mod T DT_HALF") == "no-kernel");
}

TEST_CASE("a thorough run finds that TensorFlow's mean of floats drifts") {
  SKIP_WITHOUT_RUNTIME();
  const json report = RunForJson(
      {"verify", "--op", "Mean", "--dtype", "float", "--thorough", "--runtime", RealRuntime()});
  CHECK(FindingKeys(report).contains("error kernel-wrong Mean T"));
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
