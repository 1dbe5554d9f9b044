#include <algorithm>
#include <array>
#include <utility>

#include "capture/lite/lite_probe.h"
#include "capture/lite/probe_file.h"
#include "capture/probe.h"
#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

using LiteOutcomes = std::span<const LiteOutcome>;

// 2.19 has 209 codes, 13 versions and 19 types.
constexpr int kProbedCodes = 256, kProbedVersions = 24, kProbedTypes = 32;

// The custom ops that some release has built in.
constexpr std::array kBuiltInCustomOps{"AudioSpectrogram", "Mfcc", "NumericVerify",
                                       "TFLite_Detection_PostProcess", "aeq.hadamard_rotation"};

// An interpreter names the op in its error: "Didn't find op for builtin opcode 'ADD' version '9'".
std::string OpNameIn(const std::string& message) {
  constexpr std::string_view kLead = "builtin opcode '";
  const std::size_t lead = message.find(kLead);
  if (lead == std::string::npos) return "";
  const std::string rest = message.substr(lead + kLead.size());
  return rest.substr(0, rest.find('\''));
}

LiteExperiment VersionsOfLiteOp(int code) {
  LiteExperiment experiment;
  for (int version = 1; version <= kProbedVersions; ++version) {
    experiment.probes.push_back({ProbeFile{.ops = {{code, version}}}.Bytes()});
  }
  experiment.conclude = [code](LiteOutcomes outcomes, pb::LiteInterpreter& interpreter) {
    if (code >= kLiteLastShortCode && !interpreter.reads_long_codes()) return;
    pb::LiteOp op;
    op.set_code(code);
    op.set_name(OpNameIn(outcomes.back().message));
    for (int version = 1; version <= kProbedVersions; ++version) {
      if (outcomes[version - 1].opens) op.add_version(version);
    }
    if (!op.name().empty() || !op.version().empty()) *interpreter.add_op() = std::move(op);
  };
  return experiment;
}

LiteExperiment LiteTensorTypes() {
  LiteExperiment experiment;
  for (int type = 0; type < kProbedTypes; ++type) {
    experiment.probes.push_back({ProbeFile{.tensors = {{.type = type}}}.Bytes()});
  }
  experiment.conclude = [](LiteOutcomes outcomes, pb::LiteInterpreter& interpreter) {
    for (int type = 0; type < kProbedTypes; ++type) {
      if (outcomes[type].opens) interpreter.add_tensor_type(type);
    }
  };
  return experiment;
}

LiteExperiment LiteFileLayout() {
  const std::string two_as_float("\0\0\0\x40", 4);
  const ProbeFile adds_outside_constant{
      .ops = {{}},
      .tensors = {{}, {.data = two_as_float, .is_outside = true}, {}},
      .nodes = {{.inputs = {0, 1}, .outputs = {2}}}};
  const ProbeFile reshapes{
      .ops = {{kLiteReshapeCode}},
      .tensors = {{.shape = {1, 2}},
                  {.type = LiteTypeNamed("INT32").value(), .data = {2, 0, 0, 0}},
                  {}},
      .nodes = {{.inputs = {0, 1}, .outputs = {2}}}};
  return {{{ProbeFile{.ops = {{.code = kProbedCodes * 2, .short_code = 0}}}.Bytes()},
           {ProbeFile{.subgraphs = 2}.Bytes()},
           {ProbeFile{.tensors = {{.shape = {2}, .scales = {1, 2}}}}.Bytes()},
           {adds_outside_constant.Bytes(), LiteProbe::Steps::kReadOutput},
           {reshapes.Bytes(), LiteProbe::Steps::kRun}},
          [](LiteOutcomes outcomes, pb::LiteInterpreter& interpreter) {
            interpreter.set_reads_long_codes(!outcomes[0].opens);
            interpreter.set_takes_subgraphs(outcomes[1].opens);
            interpreter.set_takes_per_axis_scales(outcomes[2].opens);
            interpreter.set_reads_outside_buffers(outcomes[3].output == "3");
            interpreter.set_reshapes_by_input(outcomes[4].runs);
          }};
}

LiteProbe CustomNodeProbe(const std::string& name, const std::string& options) {
  return {ProbeFile{.ops = {{.code = kLiteCustomCode, .custom_name = name}},
                    .tensors = {{}, {}},
                    .nodes = {{.inputs = {0}, .outputs = {1}, .custom_options = options}}}
              .Bytes(),
          LiteProbe::Steps::kRun};
}

// An interpreter refuses an unknown custom op either when the file lists it or when a node uses it.
// A node of an op that is built in fails too, since it is not valid, but with another error.
LiteExperiment LiteCustomOps() {
  pb::NodeDef node;
  node.set_name("y");
  node.set_op("Neg");
  node.add_input("x");
  ProbeAttr(node, "T").set_type(pb::DT_FLOAT);
  LiteExperiment experiment{
      .probes = {CustomNodeProbe("FlexNeg", FlexOptions("Neg", ToBinary(node))),
                 CustomNodeProbe("NoSuchOp", EmptyCustomOptions())}};
  for (const char* name : kBuiltInCustomOps) {
    experiment.probes.push_back({ProbeFile{.ops = {{kLiteCustomCode, 1, name}}}.Bytes()});
    experiment.probes.push_back(CustomNodeProbe(name, EmptyCustomOptions()));
  }
  experiment.conclude = [](LiteOutcomes outcomes, pb::LiteInterpreter& interpreter) {
    interpreter.set_opens_flex_ops(outcomes[0].opens);
    interpreter.set_has_flex_delegate(outcomes[0].runs);
    interpreter.set_opens_unknown_custom_ops(outcomes[1].opens);
    for (std::size_t index = 0; index < kBuiltInCustomOps.size(); ++index) {
      const LiteOutcome& listed = outcomes[2 + 2 * index];
      const LiteOutcome& used = outcomes[3 + 2 * index];
      if (listed.opens && used.message.find("unresolved custom op") == std::string::npos) {
        interpreter.add_custom_op(kBuiltInCustomOps[index]);
      }
    }
  };
  return experiment;
}

}  // namespace

std::vector<LiteExperiment> LiteFormatExperiments() {
  std::vector<LiteExperiment> experiments{LiteFileLayout(), LiteTensorTypes(), LiteCustomOps()};
  for (int code = 0; code < kProbedCodes; ++code) {
    if (code != kLiteCustomCode) experiments.push_back(VersionsOfLiteOp(code));
  }
  return experiments;
}

}  // namespace opcompat
