#include "lite/lite_judge.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "capture/lite/kernel_probe.h"
#include "lite/converter_settings.h"
#include "lite/lite_rules.h"
#include "lite/lite_verdict.h"
#include "proto/release.pb.h"

namespace opcompat {
namespace {

using pb::LiteInterpreter;

std::map<int, std::string> BundledLiteOpNames(Targets& targets) {
  std::vector<const Release*> releases;
  for (const Release& release : targets.releases()) releases.push_back(&release);
  return LiteOpNames(releases);
}

std::set<int> BuiltinCodesOf(const LiteNeeds& needs) {
  std::set<int> codes;
  for (const auto& builtin : needs.builtins) codes.insert(builtin.first.first);
  return codes;
}

Support Opposite(Support support) {
  if (support == Support::kUnknown) return support;
  return support == Support::kYes ? Support::kNo : Support::kYes;
}

// Some interpreters refuse to open a file with an op that they cannot resolve.
Effect EffectOfUnresolvedOp(const LiteFacts& facts, LiteFacts::Feature opens) {
  return facts.Has(opens) == Support::kNo ? Effect::kStopsLoad : Effect::kStopsUse;
}

void CheckLiteKernels(int code, const std::string& op, const LiteNeeds::Builtin& builtin,
                      const LiteFacts& facts, ModelVerdict& verdict) {
  for (const auto& [key, kernel] : builtin.kernels) {
    Support works = Opposite(facts.RefusesKernel(code, key));
    if (works == Support::kYes) continue;
    if (key != kernel.types && facts.RefusesKernel(code, kernel.types) == Support::kYes) continue;
    const std::string& easiest = kernel.use.easiest_key;
    if (!easiest.empty() && facts.RefusesKernel(code, easiest) != Support::kYes) {
      works = Support::kUnknown;
    }
    RequireOfLite(works,
                  {.rule = &kLiteKernelMissing,
                   .op = op,
                   .subject = kernel.use.words,
                   .what = "a working kernel for " + kernel.use.words,
                   .cause = fmt::format("{} for {}", op, kernel.use.words),
                   .workaround = SettingThatAvoids(op, key),
                   .effect = Effect::kStopsUse},
                  kernel.nodes, verdict);
  }
}

}  // namespace

LiteJudge::LiteJudge(const LiteModel& model, LiteApp app, Targets& targets)
    : model_(model),
      app_(std::move(app)),
      needs_(model),
      names_(BundledLiteOpNames(targets)),
      probed_(ProbedKernelKeys(BuiltinCodesOf(needs_))),
      flex_(model, targets) {}

ModelOutline LiteJudge::Outline() const {
  std::size_t nodes = 0;
  for (const LiteSubgraph& subgraph : model_.subgraphs) nodes += subgraph.nodes.size();
  const std::size_t subgraphs = model_.subgraphs.size();
  return {.label = model_.label,
          .description = fmt::format("a TFLite file with {}{}", Count(nodes, "node"),
                                     subgraphs == 1 ? "" : " in " + Count(subgraphs, "subgraph"))};
}

std::string LiteJudge::NameOf(int code) const {
  const auto found = names_.find(code);
  return found == names_.end() ? fmt::format("BUILTIN_{}", code) : found->second;
}

ModelVerdict LiteJudge::Against(const Target& target) {
  ModelVerdict verdict;
  const LiteFacts& facts = target.release->lite;
  if (facts.measured.values.empty()) {
    verdict.is_undecided = true;
    AddLiteFault({.rule = &kLiteUnchecked, .problem = "no TFLite interpreter was measured"},
                 Effect::kUnchecked, {}, verdict);
    return verdict;
  }
  if (facts.Exists() == Support::kNo) {
    AddLiteFault({.rule = &kLiteFormat,
                  .problem = "there is no TFLite interpreter",
                  .cause = "its lack of a TFLite interpreter",
                  .depends_on_ops = false},
                 Effect::kStopsLoad, {}, verdict);
    return verdict;
  }
  RequireOfLite(facts.Exists(), {.rule = &kLiteFormat, .what = "a TFLite interpreter"}, {},
                verdict);
  CheckFormat(facts, verdict);
  CheckBuiltins(facts, verdict);
  for (const auto& [name, op] : needs_.customs) {
    if (op.is_flex) {
      CheckFlexOp(std::string(name), op.nodes, facts, verdict);
    } else {
      CheckCustomOp(std::string(name), op, facts, verdict);
    }
  }
  if (app_.has_flex_delegate) flex_.AddFaults(target, verdict);
  return verdict;
}

void LiteJudge::CheckFormat(const LiteFacts& facts, ModelVerdict& verdict) const {
  const auto require = [&](Support support, const std::string& part, const NodeTally& nodes,
                           Effect effect = Effect::kStopsLoad, const std::string& workaround = "") {
    RequireOfLite(
        support, {&kLiteFormat, "", part, "support for " + part, "its " + part, workaround, effect},
        nodes, verdict);
  };
  if (model_.schema_version != kLiteSchemaVersion) {
    require(Support::kNo, fmt::format("schema version {}", model_.schema_version), {});
  }
  if (model_.subgraphs.size() > 1) {
    require(facts.Has(&LiteInterpreter::takes_subgraphs), "several subgraphs", {});
  }
  if (needs_.per_axis_scales) {
    require(facts.Has(&LiteInterpreter::takes_per_axis_scales), "per-channel quantization",
            *needs_.per_axis_scales);
  }
  if (needs_.outside_data) {
    require(facts.Has(&LiteInterpreter::reads_outside_buffers), "data after the FlatBuffer",
            *needs_.outside_data, Effect::kStopsUse,
            "if the model is under 2 GiB, convert without `_experimental_use_buffer_offset`");
  }
  if (needs_.reshapes_by_input.count > 0) {
    require(facts.Has(&LiteInterpreter::reshapes_by_input), "RESHAPE without options",
            needs_.reshapes_by_input, Effect::kStopsUse);
  }
  if (needs_.other_quantization) {
    require(Support::kUnknown, "blockwise or custom quantization", *needs_.other_quantization);
  }
  for (const auto& [type, nodes] : needs_.types) {
    const std::string name = LiteTypeName(type);
    RequireOfLite(facts.HasType(type),
                  {.rule = &kLiteTypeMissing,
                   .subject = name,
                   .what = "the tensor type " + name,
                   .cause = fmt::format("its {} tensors", name)},
                  nodes, verdict);
  }
}

void LiteJudge::CheckBuiltins(const LiteFacts& facts, ModelVerdict& verdict) const {
  for (const auto& [key, builtin] : needs_.builtins) {
    const auto [code, number] = key;
    const std::string op = NameOf(code), version = fmt::format("version {}", number);
    const bool lacks_op = facts.HasOp(code) == Support::kNo;
    const std::string what = lacks_op ? "the op" : version;
    const Support support = facts.HasVersion(code, number);
    RequireOfLite(support,
                  {.rule = lacks_op ? &kLiteOpMissing : &kLiteOpVersion,
                   .op = op,
                   .subject = version,
                   .what = builtin.nodes.count > 0 ? what : what + ", which no node uses,",
                   .cause = lacks_op ? op : fmt::format("{} {}", op, version),
                   .workaround = SettingThatAvoids(op, version)},
                  builtin.nodes, verdict);
    if (support == Support::kNo) continue;
    if (builtin.lacks_short_code) {
      RequireOfLite(facts.Has(&LiteInterpreter::reads_long_codes),
                    {.rule = &kLiteFormat,
                     .op = op,
                     .subject = "code",
                     .what = "support for a code that is not also in deprecated_builtin_code",
                     .effect = Effect::kStopsUse},
                    builtin.nodes, verdict);
    }
    CheckLiteKernels(code, op, builtin, facts, verdict);
    NoteUnprobedKernels(code, builtin, verdict);
  }
}

// A release records only the probes that failed, so what no probe tried is not known to work. An
// op with no probes at all is judged by its version.
void LiteJudge::NoteUnprobedKernels(int code, const LiteNeeds::Builtin& builtin,
                                    ModelVerdict& verdict) const {
  const auto probed = probed_.find(code);
  for (const auto& [key, kernel] : builtin.kernels) {
    const bool has_probes = probed != probed_.end();
    const bool matters = kernel.is_wide_broadcast || (has_probes && key == kernel.types);
    if (!matters || (has_probes && probed->second.contains(key))) continue;
    AddLiteFault({.rule = &kLiteUnchecked,
                  .op = NameOf(code),
                  .subject = kernel.use.words,
                  .problem = "no probe has tried the kernel for " + kernel.use.words},
                 Effect::kUnchecked, kernel.nodes, verdict);
  }
}

void LiteJudge::CheckFlexOp(const std::string& name, const NodeTally& nodes, const LiteFacts& facts,
                            ModelVerdict& verdict) const {
  const Effect effect = EffectOfUnresolvedOp(facts, &LiteInterpreter::opens_flex_ops);
  if (nodes.count == 0 && effect == Effect::kStopsUse) return;
  ModelFault fault{.rule = &kLiteFlexOp,
                   .op = name,
                   .problem = "needs the Flex delegate",
                   .need = Need::kFlexDelegate,
                   .depends_on_ops = false,
                   .is_broken_model = true};
  if (!app_.has_flex_delegate) {
    fault.problem += ", which --no-flex rules out,";
    fault.need = Need::kNothing;
    return AddLiteFault(fault, effect, nodes, verdict);
  }
  const Support has_delegate = facts.Has(&LiteInterpreter::has_flex_delegate);
  RequireOfLite(has_delegate,
                {.rule = &kLiteFlexOp, .op = name, .what = "the Flex delegate", .effect = effect},
                nodes, verdict);
  if (has_delegate == Support::kYes) AddLiteFault(fault, Effect::kRisky, nodes, verdict);
}

void LiteJudge::CheckCustomOp(const std::string& name, const LiteNeeds::Custom& op,
                              const LiteFacts& facts, ModelVerdict& verdict) const {
  const Support is_built_in = op.has_other_version ? Support::kNo : facts.HasCustomOp(name);
  if (is_built_in == Support::kYes) return;
  if (app_.custom_ops.contains(name)) {
    return AddLiteFault({.rule = &kLiteUnchecked,
                         .op = name,
                         .problem = "is a custom op of the app, so it is unchecked"},
                        Effect::kUnchecked, op.nodes, verdict);
  }
  const Support opens = facts.Has(&LiteInterpreter::opens_unknown_custom_ops);
  if (op.nodes.count == 0 && opens == Support::kYes) return;
  RequireOfLite(
      op.nodes.count == 0 && opens == Support::kUnknown ? opens : is_built_in,
      {.rule = &kLiteCustomOp,
       .op = name,
       .what = "this custom op",
       .cause = "the custom op " + name,
       .workaround = "register the op in the app, and say so with --custom-op " + ShellQuote(name),
       .effect = EffectOfUnresolvedOp(facts, &LiteInterpreter::opens_unknown_custom_ops)},
      op.nodes, verdict);
}

}  // namespace opcompat
