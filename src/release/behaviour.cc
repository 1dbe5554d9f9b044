#include "release/behaviour.h"

#include <tuple>

#include "proto/release.pb.h"

namespace opcompat {
namespace {

// Returns the check that `behaviour` has for the same feature as `check`, or null.
const KernelCheck* FindSameCheck(const std::string& op, const KernelCheck& check,
                                 const Behaviour& behaviour) {
  const auto checks = behaviour.kernel_checks.find(op);
  if (checks == behaviour.kernel_checks.end()) return nullptr;
  for (const KernelCheck& other : checks->second) {
    if (std::tie(other.feature, other.attr, other.value) ==
        std::tie(check.feature, check.attr, check.value))
      return &other;
  }
  return nullptr;
}

}  // namespace

Behaviour MeasuredBehaviour(const pb::Behaviour& measured) {
  Behaviour behaviour;
  // The enums of the schema are in the same order as ours.
  if (measured.functions() != pb::Behaviour::NOT_MEASURED &&
      pb::Behaviour::Functions_IsValid(measured.functions())) {
    behaviour.functions.values = {
        static_cast<FunctionSupport>(measured.functions() - pb::Behaviour::REFUSED)};
  }
  if (!measured.dtype().empty()) {
    std::set<pb::DataType>& dtypes = behaviour.dtypes.values.emplace_back();
    for (const int dtype : measured.dtype()) dtypes.insert(static_cast<pb::DataType>(dtype));
  }
  if (measured.has_has_xla()) behaviour.has_xla.values = {measured.has_xla()};
  if (const auto& ops = measured.compiled_op(); !ops.empty())
    behaviour.compiled_ops.values.emplace_back(ops.begin(), ops.end());
  if (measured.has_call_module()) {
    const auto& versions = measured.call_module().version();
    behaviour.call_module_versions.values.emplace_back(versions.begin(), versions.end());
  }
  const std::optional<VersionNumber> oldest = ParseVersion(measured.stablehlo().oldest());
  const std::optional<VersionNumber> newest = ParseVersion(measured.stablehlo().newest());
  if (oldest && newest) behaviour.stablehlo_versions.values.push_back({*oldest, *newest});
  if (measured.has_saved_objects()) {
    const auto& kinds = measured.saved_objects().kind();
    behaviour.saved_object_kinds.values.emplace_back(kinds.begin(), kinds.end());
  }
  for (const pb::KernelCheck& check : measured.kernel_check()) {
    if (!pb::KernelCheck::Feature_IsValid(check.feature())) continue;
    const Support result = check.runs() ? Support::kYes : Support::kNo;
    behaviour.kernel_checks[check.op()].push_back(
        {.feature = static_cast<KernelCheck::Feature>(check.feature()),
         .attr = check.attr(),
         .value = check.value(),
         .runs = check.has_runs() ? result : Support::kUnknown});
  }
  return behaviour;
}

Behaviour BehaviourBetween(const Behaviour& earlier, const Behaviour* later) {
  Behaviour between;
  if (later == nullptr) {
    // No release has lost one of these. XlaCallModule's versions move at both ends.
    between = {.functions = earlier.functions,
               .dtypes = AtLeast(earlier.dtypes),
               .has_xla = AtLeast(earlier.has_xla),
               .compiled_ops = AtLeast(earlier.compiled_ops),
               .saved_object_kinds = AtLeast(earlier.saved_object_kinds)};
  } else {
    between = {
        .functions = FactBetween(earlier.functions, later->functions),
        .dtypes = FactBetween(earlier.dtypes, later->dtypes),
        .has_xla = FactBetween(earlier.has_xla, later->has_xla),
        .compiled_ops = FactBetween(earlier.compiled_ops, later->compiled_ops),
        .call_module_versions =
            FactBetween(earlier.call_module_versions, later->call_module_versions),
        .stablehlo_versions = FactBetween(earlier.stablehlo_versions, later->stablehlo_versions),
        .saved_object_kinds = FactBetween(earlier.saved_object_kinds, later->saved_object_kinds)};
  }
  between.kernel_checks = earlier.kernel_checks;
  for (auto& [op, checks] : between.kernel_checks) {
    for (KernelCheck& check : checks) {
      const KernelCheck* same = later == nullptr ? nullptr : FindSameCheck(op, check, *later);
      if (same == nullptr || same->runs != check.runs) check.runs = Support::kUnknown;
    }
  }
  if (later == nullptr) return between;
  for (const auto& [op, checks] : later->kernel_checks) {
    for (KernelCheck check : checks) {
      if (FindSameCheck(op, check, earlier) != nullptr) continue;
      check.runs = Support::kUnknown;
      between.kernel_checks[op].push_back(check);
    }
  }
  return between;
}

}  // namespace opcompat
