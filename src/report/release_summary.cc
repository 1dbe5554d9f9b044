#include "report/release_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"
#include "proto/release.pb.h"
#include "report/text/wrap.h"

namespace opcompat {
namespace {

constexpr const char* kNotMeasured = "not measured";

std::string SummarizeKernels(const pb::ReleaseRecord& record) {
  const pb::ReleaseFacts& facts = record.facts();
  if (!facts.lists_kernels()) return "not listed by this build";
  return fmt::format("{}, {}", record.kernel_size(),
                     facts.origin() == pb::ReleaseFacts::SOURCE ? "which may not be all"
                     : facts.is_gpu_build()                     ? "of a GPU build"
                                                                : "of a CPU build");
}

std::string SummarizeKernelChecks(const pb::Behaviour& behaviour) {
  const auto& checks = behaviour.kernel_check();
  const auto decided = std::ranges::count_if(checks, &pb::KernelCheck::has_runs);
  if (decided == 0) return kNotMeasured;
  return Count(decided - std::ranges::count_if(checks, &pb::KernelCheck::runs), "probed node") +
         " that a registered CPU kernel does not run";
}

std::string SummarizeXla(const pb::Behaviour& behaviour) {
  if (!behaviour.has_has_xla()) return kNotMeasured;
  if (!behaviour.has_xla()) return "not in this build";
  if (behaviour.compiled_op().empty()) return "compiles";
  return "compiles " + Count(behaviour.compiled_op_size(), "op");
}

std::string SummarizeCallModule(const pb::Behaviour& behaviour) {
  if (!behaviour.has_call_module()) return kNotMeasured;
  const auto& versions = behaviour.call_module().version();
  if (versions.empty()) return "not in this build";
  return fmt::format("versions {} to {}", *versions.begin(), *versions.rbegin());
}

std::string SummarizeLite(const pb::ReleaseFacts& facts) {
  if (!facts.has_lite()) return kNotMeasured;
  if (!facts.lite().exists()) return "no interpreter in this build";
  const auto ops = std::ranges::count_if(
      facts.lite().op(), [](const pb::LiteOp& op) { return !op.version().empty(); });
  return fmt::format("{}, {} the Flex delegate", Count(ops, "builtin op"),
                     facts.lite().has_flex_delegate() ? "with" : "without");
}

}  // namespace

std::string SummarizeRelease(const pb::ReleaseRecord& record, const std::string& path) {
  // In the order of pb::Behaviour::Functions.
  constexpr std::array kFunctionWords{kNotMeasured, "refused", "cannot be called",
                                      "not checked on import", "checked on import, if called"};
  const pb::ReleaseFacts& facts = record.facts();
  const pb::Behaviour& behaviour = facts.behaviour();
  const auto& stablehlo = behaviour.stablehlo();
  const std::vector<std::pair<std::string, std::string>> rows{
      {"ops", std::to_string(record.op_size())},
      {"kernels", SummarizeKernels(record)},
      {"refusals", SummarizeKernelChecks(behaviour)},
      {"GraphDef", fmt::format("version {}", facts.graph_def_version())},
      {"unknown attrs", facts.ignores_unknown_attrs() ? "ignored" : "refused"},
      {"functions", kFunctionWords.at(behaviour.functions())},
      {"XLA", SummarizeXla(behaviour)},
      {"XlaCallModule", SummarizeCallModule(behaviour)},
      {"StableHLO",
       behaviour.has_stablehlo() ? stablehlo.oldest() + " to " + stablehlo.newest() : kNotMeasured},
      {"saved objects", behaviour.has_saved_objects()
                            ? Count(behaviour.saved_objects().kind_size(), "kind")
                            : kNotMeasured},
      {"TFLite", SummarizeLite(facts)}};
  std::string text =
      Printable(fmt::format("Wrote TensorFlow {} to {}.", facts.version(), path)) + "\n";
  if (facts.origin() == pb::ReleaseFacts::SOURCE) {
    std::string caveat = fmt::format(
        "It was read from source code, so its behaviour was not measured, but copied from tf:{}.",
        facts.behaviour_from());
    if (!facts.assumed_op().empty()) {
      caveat += fmt::format(
          " The code does not show {}, such as {}. The nearest bundled release supplied those.",
          Count(facts.assumed_op_size(), "op"), facts.assumed_op(0));
    }
    text += Wrap(caveat, 0, 0) + "\n";
  }
  for (const auto& [label, value] : rows)
    text += fmt::format("  {:15}{}\n", label, Printable(value));
  return text;
}

}  // namespace opcompat
