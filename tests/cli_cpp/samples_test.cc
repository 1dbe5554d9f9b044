#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "pbtxt/text_writer.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

// The sample has lost the indents and blank lines that the expected prose was generated with.
std::string WithBlanksFolded(const pb::OpDef& op) {
  std::string text = ToText(op);
  for (std::size_t at = text.find("\\n"); at != std::string::npos; at = text.find("\\n", at))
    text.replace(at, 2, " ");
  const auto are_blanks = [](char a, char b) { return a == ' ' && b == ' '; };
  text.erase(std::unique(text.begin(), text.end(), are_blanks), text.end());
  return text;
}

}  // namespace

TEST_CASE("math_ops.cc gives what TensorFlow generated from it") {
  SKIP_WITHOUT_SHARED();
  const Registry read = ParseRegistry(
      RunOpcompat({"export", SharedPath("samples/math_ops.cc"), "--tf", "1.1"}).output);
  const Registry expected = ParseRegistry(ReadFile(SharedPath("samples/math_ops.expected.pbtxt")));
  CHECK(read.ops().size() == 61);
  CHECK(expected.ops().size() == 60);
  for (const OpEntry& op : expected.ops())
    CHECK(WithBlanksFolded(*read.Get(op.name()).def) == WithBlanksFolded(*op.def));

  CHECK_CONTAINS(RunOpcompat({"export", SharedPath("samples/math_ops_cut_off.cc")}).errors,
                 "math_ops_cut_off.cc:832: cannot read the registration of Min: it is cut off");
}

TEST_CASE("the element-wise registrations lack Atan2 on bfloat16") {
  SKIP_WITHOUT_SHARED();
  const nlohmann::json report =
      RunForJson({"coverage", "--ops", std::string("c-a1e0ac4b62:") + kTensorFlowOps, "--kernels",
                  SharedPath("samples/cwise_registrations.cc")},
                 TensorFlowCommits());
  std::set<int> lines;
  std::set<std::string> devices;
  for (const nlohmann::json& kernel : report["kernels"]) {
    lines.insert(kernel["location"]["line"].get<int>());
    devices.insert(kernel["device"].get<std::string>());
  }
  CHECK(lines.size() == 46);
  CHECK(devices == std::set<std::string>{"CPU", "GPU", "SYCL"});
  CHECK(FindingKeys(report).contains("warning kernel-missing Atan2 T"));
  CHECK_CONTAINS(
      report["coverage"].dump(),
      R"({"attr":"T","declared":true,"device":"CPU","dtype":"DT_BFLOAT16","kernel":false,"op":"Atan2"})");
}

TEST_CASE("OpChef.def is sound, and each slip in it is one finding") {
  SKIP_WITHOUT_SHARED();
  const TempFolder folder;
  const std::string text = ReadFile(SharedPath("samples/OpChef.def"));
  const auto faults = [&](const std::string& from, const std::string& to) {
    folder.Write("list.def", std::string(text).replace(text.find(from), from.size(), to));
    std::set<std::string> keys =
        FindingKeys(RunForJson({"coverage", "--list", "list.def"}, folder.path()));
    std::erase_if(keys,
                  [](const std::string& key) { return key.starts_with("info list-op-succeeded"); });
    return Join({keys.begin(), keys.end()}, ", ");
  };
  CHECK(faults("", "").empty());
  const nlohmann::json list = RunForJson({"coverage", "--list", "list.def"}, folder.path())["list"];
  CHECK(list["entries"] == 110);
  CHECK(list["sections"].size() == 2);
  CHECK(faults("Cast, CastChefFactory)\nOP_CHEF(Ceil", "Ceil, X)\nOP_CHEF(Cast") ==
        "warning list-unsorted Ceil");
  CHECK(faults("(All,", "(Abs,") == "error list-duplicated Abs");
  CHECK(faults("(Softmax,", "(Sofmax,") == "error list-unknown-op Sofmax");
}

TEST_CASE("coverage of 2.19.1 agrees with what TensorFlow reported") {
  SKIP_WITHOUT_SHARED();
  const nlohmann::json report = RunForJson({"coverage", "--ops", "tf:2.19.1"});
  std::map<std::string, std::string> cells;
  const auto word = [](bool value) { return std::string(value ? "yes" : "no"); };
  for (const nlohmann::json& cell : report["coverage"]) {
    cells[Join({cell["op"], cell["attr"], cell["dtype"], cell["device"]}, " ")] =
        word(cell["declared"]) + word(cell["kernel"]);
  }
  for (const TsvRow& row : ReadTsv(SharedPath("kernels/dtype-support.tsv"))) {
    const std::string key = Join({row.at("op"), row.at("attr"), row.at("dtype"), "CPU"}, " ");
    INFO(key);
    CHECK(cells[key] == row.at("declared") + row.at("cpu_kernel"));
  }
}

}  // namespace opcompat
