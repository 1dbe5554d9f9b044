// Agreement with TensorFlow on its own files, which are in ../shared.

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/tensorflow_changes.h"

namespace opcompat {
namespace {

nlohmann::json DiffTags(const std::string& from, const std::string& to) {
  return RunForJson({"diff", from + ":" + kTensorFlowOps, to + ":" + kTensorFlowOps},
                    TensorFlowCommits());
}

}  // namespace

TEST_CASE("check agrees with TensorFlow on 5000 edited ops") {
  SKIP_WITHOUT_SHARED();
  std::set<std::string> refused;
  std::set<std::pair<std::string, std::string>> fired;
  const nlohmann::json report = RunForJson({"check", SharedPath("mutations")});
  for (const nlohmann::json& finding : report["findings"]) {
    if (finding["severity"] == "error") refused.insert(finding["op"].get<std::string>());
    fired.emplace(finding["op"], finding["rule"]);
  }
  const std::vector<TsvRow> rows = ReadTsv(SharedPath("mutations/expected.tsv"));
  CHECK(rows.size() == 5000);
  for (const TsvRow& row : rows) {
    INFO(row.at("op") << " " << row.at("edit"));
    CHECK(refused.contains(row.at("op")) == (row.at("verdict") != "compatible"));
    if (row.at("rule") != "-") CHECK(fired.contains({row.at("op"), row.at("rule")}));
  }
}

TEST_CASE("the report is the same on any number of threads") {
  SKIP_WITHOUT_SHARED();
  const auto report = [](const char* threads) {
    return RunOpcompat({"check", SharedPath("mutations"), "--jobs", threads}).output;
  };
  CHECK((report("1") == report("7")));
}

TEST_CASE("diff names exactly what the half and bfloat16 commit changed") {
  SKIP_WITHOUT_SHARED();
  CHECK(DtypeAndOpChanges(DiffTags("c-a1e0ac4b62^", "c-a1e0ac4b62")) == HalfAndBfloat16Changes());
}

TEST_CASE("diff finds new ops and attrs that became inputs in real commits") {
  SKIP_WITHOUT_SHARED();
  CHECK(FindingKeys(DiffTags("c-fc0150a773^", "c-fc0150a773")) == MultiDeviceIteratorChanges());
  std::set<std::string> moved;
  const nlohmann::json report = DiffTags("c-b69d1d44a0", "c-1516756b02");
  for (const nlohmann::json& finding : report["findings"]) {
    if (finding["rule"] == "attr-moved-to-input")
      moved.insert(finding["subject"].get<std::string>());
  }
  CHECK(moved ==
        std::set<std::string>{"l1", "l2", "learning_rate", "max_depth", "tree_complexity"});
}

TEST_CASE("the later QuantizeAndDequantize ops are successors that name what moved") {
  const TempFolder folder;
  const std::string ops = ReadFile(SourcePath("data/ops.pbtxt"));
  const auto up_to = [&](const std::string& next) {
    return folder.Write(next, ops.substr(0, ops.find("op {\n  name: \"" + next + "\"")));
  };
  const nlohmann::json findings = RunForJson(
      {"diff", up_to("QuantizeAndDequantizeV2"), up_to("QuantizeAndDequantizeV4")})["findings"];
  REQUIRE(findings.size() == 2);
  CHECK(findings[0]["rule"] == "op-succeeded");
  CHECK(findings[0]["message"] ==
        "new op, the successor of QuantizeAndDequantize; attrs 'input_min' and 'input_max' became "
        "inputs");
  CHECK(findings[1]["rule"] == "op-succeeded");
  CHECK(findings[1]["message"] ==
        "new op, the successor of QuantizeAndDequantizeV2; attr 'num_bits' became an input");
}

TEST_CASE("TensorFlow's registry passes and is current and exports byte for byte") {
  SKIP_WITHOUT_SHARED();
  CHECK(RunOpcompat({"check", SharedPath("registry")}).status == 0);
  CHECK(RunOpcompat({"update", SharedPath("registry"), "--check"}).status == 0);
  const std::string ops = SharedPath("registry/ops.pbtxt");
  CHECK((RunOpcompat({"export", ops}).output == ReadFile(ops)));
}

TEST_CASE("check and update agree with each of TensorFlow's commits") {
  SKIP_WITHOUT_SHARED();
  const TempFolder folder;
  const auto file_at = [](const std::string& revision, const char* path) {
    return RunGit({"show", revision + ":" + path}, TensorFlowCommits());
  };
  const std::vector<TsvRow> rows = ReadTsv(SharedPath("history/commits.tsv"));
  CHECK(rows.size() == 281);
  for (const TsvRow& row : rows) {
    const std::string& tag = row.at("tag");
    INFO(tag);
    folder.Write("ops.pbtxt", file_at(tag, kTensorFlowOps));
    const std::string history =
        folder.Write("ops_history.v1.pbtxt", file_at(tag + "^", kTensorFlowHistory));
    CHECK(OpsWithErrors(RunForJson({"check"}, folder.path()), false) ==
          OpsInCell(row.at("breaking_ops")));
    if (row.at("update_reproduces") != "yes") continue;
    CHECK(RunOpcompat({"update"}, folder.path()).status == 0);
    CHECK((ReadFile(history) == file_at(tag, kTensorFlowHistory)));
  }
}

TEST_CASE("the bundled data is what the script makes of the releases") {
  const TempFolder out;
  const ProcessResult result =
      RunProcess({.arguments = {SourcePath("scripts/rebuild-data"), out.path()},
                  .environment = {"OPCOMPAT_BIN=" + SiblingProgram("")}},
                 "", std::chrono::minutes(10));
  INFO(result.errors);
  REQUIRE(result.status == 0);
  for (const std::string name : {"ops.pbtxt", "ops_history.v1.pbtxt", "releases.pb"}) {
    INFO(name);
    CHECK((ReadFile(out.path() + "/" + name) == ReadFile(SourcePath("data/" + name))));
  }
  CHECK(std::filesystem::file_size(SourcePath("data/releases.pb")) < 3 * kMebibyte);
}

}  // namespace opcompat
