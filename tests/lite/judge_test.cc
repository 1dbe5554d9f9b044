#include "base/file.h"
#include "lite_files.h"
#include "pbtxt/text_reader.h"
#include "pbtxt/text_writer.h"
#include "proto/graph.pb.h"
#include "proto/release.pb.h"
#include "release/release_file.h"
#include "support/catch.h"

namespace opcompat {
namespace {

using LiteKeys = std::set<std::string>;

ProbeFile FlexNode(const std::string& op, const std::string& attrs) {
  pb::NodeDef node;
  ParseText(fmt::format("op: '{}' {}", op, attrs), "node", node);
  return OneNode({kLiteCustomCode, 1, "Flex" + op}, {}, FlexOptions(op, ToBinary(node)));
}

constexpr const char* kFloatAttr = "attr { key: 'T' value { type: DT_FLOAT } }";

// "<loads> <usable> <doubtful>", as 0 and 1.
std::string FlagsOf(const nlohmann::json& report) {
  const nlohmann::json& verdict = report["verdicts"][0];
  return fmt::format("{:d} {:d} {:d}", verdict["loads"].get<bool>(), verdict["usable"].get<bool>(),
                     verdict["doubtful"].get<bool>());
}

}  // namespace

TEST_CASE("a missing version names the first release that has it, and the converter's setting") {
  const ProbeFile file = OneNode({kFullyConnected, 12});
  const nlohmann::json report = LiteReport(file, "tf:2.16");
  CHECK(FindingKeys(report) == LiteKeys{"error tflite-op-version FULLY_CONNECTED version 12"});
  CHECK(FlagsOf(report) == "0 0 0");
  CHECK(report["blockers"][0]["first_accepted"] == "tf:2.17.0");
  CHECK(report["blockers"][0]["nodes"] == 1);
  CHECK_CONTAINS(report["findings"][0]["fix"].dump(), "per_channel_quantization_for_dense_layers");
  CHECK(FindingKeys(LiteReport(file, "tf:2.17")).empty());
  const ProcessResult survey = RunOnLite(file.Bytes());
  CHECK(survey.status == 0);
  CHECK(survey.output.starts_with(
      "Needs TensorFlow 2.17 or later, because of FULLY_CONNECTED version 12."));
}

TEST_CASE("an op that no node uses still stops the file from opening") {
  CHECK(FindingKeys(LiteReport({.ops = {{kGelu}}}, "tf:2.7")) ==
        LiteKeys{"error tflite-op-missing GELU version 1"});
  CHECK(FindingKeys(LiteReport({.ops = {{kGelu}}}, "tf:2.8")).empty());
}

TEST_CASE("an op that the schema names and no interpreter has is missing") {
  CHECK(FindingKeys(LiteReport(OneNode({173}), "tf:2.19")) ==
        LiteKeys{"error tflite-op-missing STABLEHLO_CUSTOM_CALL version 1"});
  CHECK(RunOnLite(OneNode({900}).Bytes()).status == 1);
  CHECK(RunOnLite(OneNode({kAdd, 0}).Bytes()).status == 1);
}

TEST_CASE("an op's code is read from the field that each interpreter reads") {
  const ProbeFile only_short = OneNode({.code = 0, .version = 12, .short_code = kFullyConnected});
  CHECK(FindingKeys(LiteReport(only_short, "tf:2.16")) ==
        LiteKeys{"error tflite-op-version FULLY_CONNECTED version 12"});
  const ProbeFile only_long = OneNode({.code = kSoftmax, .short_code = 0});
  CHECK(FindingKeys(LiteReport(only_long, "tf:1.14")) ==
        LiteKeys{"error tflite-format SOFTMAX code"});
  CHECK(FindingKeys(LiteReport(only_long, "tf:2.4")).empty());
}

TEST_CASE("types, ranks and parts of the format are judged by what each interpreter did") {
  const auto typed = [](std::string_view type) {
    return OneNode({kAdd}, {.type = LiteTypeNamed(type).value()});
  };
  CHECK(FindingKeys(LiteReport(typed("UINT32"), "tf:2.4")) ==
        LiteKeys{"error tflite-type-missing  UINT32"});
  const nlohmann::json int64 = LiteReport(typed("INT64"), "tf:2.4");
  CHECK(FindingKeys(int64) == LiteKeys{"error tflite-kernel-missing ADD INT64"});
  CHECK(FlagsOf(int64) == "1 0 0");
  CHECK(FlagsOf(LiteReport(typed("INT64"), "tf:2.9")) == "1 1 0");
  const ProbeFile deep = OneNode({kSoftmax}, {.shape = {2, 2, 2, 2, 2}});
  CHECK(FlagsOf(LiteReport(deep, "tf:1.14")) == "1 0 0");
  CHECK(FlagsOf(LiteReport(deep, "tf:2.4")) == "1 1 0");
  const ProbeFile outside = OneNode({kAdd}, {.data = "abcd", .is_outside = true});
  CHECK(FlagsOf(LiteReport(outside, "tf:2.13")) == "1 0 0");
  CHECK(FlagsOf(LiteReport(outside, "tf:2.14")) == "1 1 0");
  CHECK(FlagsOf(LiteReport({.subgraphs = 2}, "tf:1.10")) == "0 0 0");
  CHECK(FlagsOf(LiteReport({.schema_version = 4}, "tf:2.19")) == "0 0 0");
  CHECK(FlagsOf(LiteReport({}, "tf:1.5")) == "0 0 0");
}

TEST_CASE("a dated release gets a verdict only where its neighbours agree") {
  CHECK(FlagsOf(LiteReport(OneNode({kFullyConnected, 4}), "tf:2.2")) == "1 1 0");
  CHECK(FlagsOf(LiteReport(OneNode({kFullyConnected, 9}), "tf:2.2")) == "1 1 1");
  CHECK(FlagsOf(LiteReport(OneNode({kFullyConnected, 10}), "tf:2.2")) == "0 0 0");
  CHECK(RunOnLite(OneNode({kFullyConnected, 14}).Bytes(), {"--against", "tf:2.21"})
            .output.starts_with("Could not be checked on tf:2.21.0."));
}

TEST_CASE("a release file from before interpreters were measured gives no verdict") {
  const TempFolder folder;
  REQUIRE(RunProcess({{"tar", "-xf", SourcePath("data/inputs/measured.tar.xz"), "-C", folder.path(),
                       "2.9.1.release"}})
              .status == 0);
  const std::string path = folder.path() + "/2.9.1.release";
  CHECK(FlagsOf(LiteReport(OneNode({kAdd}), path)) == "1 1 0");
  pb::ReleaseRecord record = ParseReleaseFile(ReadFile(path), path);
  record.mutable_facts()->clear_lite();
  const std::string old = folder.Write("old.release", ReleaseFileBytes(record));
  CHECK(RunOnLite(OneNode({kAdd}).Bytes(), {"--against", old})
            .output.starts_with("Could not be checked on"));
}

TEST_CASE("a Flex op is a warning, and is judged as the release's own op") {
  const ProbeFile erf = FlexNode("Erf", kFloatAttr);
  const nlohmann::json report = LiteReport(erf, "tf:2.9");
  CHECK(FindingKeys(report) == LiteKeys{"warning tflite-flex-op FlexErf"});
  CHECK(report["verdicts"][0]["needs"] == "flex");
  CHECK(report["tflite"]["flex_ops"] == nlohmann::json{"FlexErf"});
  CHECK(FindingKeys(LiteReport(erf, "tf:2.9", {"--no-flex"})) ==
        LiteKeys{"error tflite-flex-op FlexErf"});
  CHECK(RunOnLite(erf.Bytes(), {"--no-flex"}).status == 1);
  CHECK(FlagsOf(LiteReport(erf, "tf:1.14")) == "1 0 0");
  CHECK(FindingKeys(LiteReport(FlexNode("FFTND", ""), "tf:2.9")) ==
        LiteKeys{"error unknown-op FFTND", "warning tflite-flex-op FlexFFTND"});
  CHECK(FindingKeys(
            LiteReport(FlexNode("Erf", "attr { key: 'T' value { type: DT_INT8 } }"), "tf:2.9"))
            .contains("error dtype-not-allowed Erf T"));
}

TEST_CASE("a custom op must be built in, or be the app's own") {
  const ProbeFile own = OneNode({kLiteCustomCode, 1, "MyOp"});
  const nlohmann::json report = LiteReport(own, "tf:2.19");
  CHECK(FindingKeys(report) == LiteKeys{"error tflite-custom-op MyOp"});
  CHECK(FlagsOf(report) == "1 0 0");
  CHECK(FlagsOf(LiteReport(own, "tf:1.14")) == "0 0 0");
  CHECK(RunOnLite(own.Bytes(), {"--against", "tf:2.19", "--custom-op", "MyOp"})
            .output.starts_with("Should run on tf:2.19.1, but was not fully checked."));
  CHECK(FindingKeys(LiteReport({.ops = own.ops}, "tf:2.19")).empty());
  CHECK(FindingKeys(
            LiteReport(OneNode({kLiteCustomCode, 1, "TFLite_Detection_PostProcess"}), "tf:2.4"))
            .empty());
}

TEST_CASE("the file's own minimum is shown, and contradicted where it is wrong") {
  const auto line = [](const std::string& stated) {
    ProbeFile file = OneNode({kFullyConnected, 12});
    file.min_runtime_version = stated;
    const std::string output = RunOnLite(file.Bytes()).output;
    const std::size_t start = output.find("min_runtime_version: ") + 21;
    return output.substr(start, output.find('\n', start) - start);
  };
  CHECK(line("") == "not stated");
  CHECK(line("2.17.0") == "2.17.0");
  CHECK(line("2.15.0") == "2.15.0, but it does not run on tf:2.15.0 to tf:2.16.2");
  CHECK(line("2.18.0") == "2.18.0, but nothing was found that stops it on tf:2.17.0");
}

TEST_CASE("waivers and report formats work for a TFLite file") {
  const TempFolder folder;
  folder.Write("m.tflite", OneNode({kLiteCustomCode, 1, "<b>\x1b\xff"}).Bytes());
  for (const char* format :
       {"text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"}) {
    INFO(format);
    const ProcessResult result = RunOpcompat(
        {"model", "m.tflite", "--against", "tf:2.19", "--format", format}, folder.path());
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.output, "tflite-custom-op");
    CHECK_LACKS(result.output, "\x1b");
  }
  folder.Write("m.tflite", OneNode({kGelu}).Bytes());
  folder.Write(
      "opcompat.toml",
      "[[waiver]]\nrule = 'tflite-op-missing'\nop = 'GELU'\nreason = 'We patched it in.'\n");
  CHECK(RunOpcompat({"model", "m.tflite", "--against", "tf:2.4"}, folder.path()).status == 0);
}

TEST_CASE("a runtime with no TFLite interpreter is refused as a target") {
  const ProcessResult result = RunOnLite(OneNode({kAdd}).Bytes(), {"--against", "serving:2.8"});
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, "serving:2.8 has no TFLite interpreter");
}

TEST_CASE("a kernel that no probe has tried is not said to work") {
  ProbeFile mixed = OneNode({kAdd});
  mixed.tensors[1].type = LiteTypeNamed("INT32").value();
  CHECK(FindingKeys(LiteReport(mixed, "tf:2.19")) ==
        LiteKeys{"info tflite-unchecked ADD FLOAT32 to INT32"});

  constexpr int kLogicalAnd = 86;
  const int boolean = LiteTypeNamed("BOOL").value();
  const ProbeTensor wide{.type = boolean, .shape = {2, 2, 2, 2, 2}};
  const ProbeFile broadcast{.ops = {{kLogicalAnd}},
                            .tensors = {wide, {.type = boolean, .shape = {2, 1}}, wide},
                            .nodes = {{.inputs = {0, 1}, .outputs = {2}}}};
  CHECK(FindingKeys(LiteReport(broadcast, "tf:2.9")) ==
        LiteKeys{"info tflite-unchecked LOGICAL_AND BOOL in 5 dimensions with unequal shapes"});
}

}  // namespace opcompat
