#include "release/release.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "registry/kernel_index.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

bool ListsKernel(const Release& release, Device device, std::string_view op, AttrDtypes dtypes) {
  // A kernel that constrains an attr which its op lacks is never chosen, as TopK's are from 2.13
  // on.
  const OpEntry* entry = release.FindOp(op);
  const auto is_declared = [&](const auto& constraint) {
    return entry == nullptr || FindAttr(*entry->def, constraint.name()) != nullptr;
  };
  return std::ranges::any_of(release.contents->KernelsOf(op).kernel(), [&](const auto& kernel) {
    return IsKernelForDevice(kernel, DeviceName(device)) &&
           std::ranges::all_of(kernel.constraint(), is_declared) &&
           std::ranges::all_of(dtypes, [&](const auto& choice) {
             return KernelTakes(kernel, choice.first, choice.second);
           });
  });
}

bool DeclaresDtypes(const Release& release, std::string_view op, AttrDtypes dtypes) {
  const OpEntry* entry = release.FindOp(op);
  return entry != nullptr && std::ranges::all_of(dtypes, [&](const auto& choice) {
           const pb::AttrDef* attr = FindAttr(*entry->def, choice.first);
           return attr == nullptr || std::ranges::count(AllowedDtypes(*attr), choice.second) > 0;
         });
}

}  // namespace

Support Release::HasKernel(Device device, std::string_view op, AttrDtypes dtypes) const {
  // XLA's own ops have plain kernels that only call the compiler.
  if (op.starts_with("Xla") && behaviour.has_xla.Is(true) == Support::kNo) return Support::kNo;
  const KernelEvidence& evidence = KernelsFor(device);
  const Fact<const Release*> lists{.values = evidence.lists};
  const Support listed =
      lists.Test([&](const Release* list) { return ListsKernel(*list, device, op, dtypes); });
  if (listed != Support::kNo || evidence.borrowed_from.empty()) return listed;
  const bool is_declared = std::ranges::any_of(
      evidence.lists, [&](const Release* list) { return DeclaresDtypes(*list, op, dtypes); });
  return is_declared ? Support::kNo : Support::kUnknown;
}

std::string Release::Caveat() const {
  if (origin == Origin::kSource) {
    return fmt::format("{} was read from source code, and its behaviour is that of tf:{}.", label,
                       behaviour_from);
  }
  return is_dated() ? DatedCaveat({label}) : "";
}

std::string DatedCaveat(const std::vector<std::string>& labels) {
  return fmt::format("{} {} dated: not measured, but derived from the nearest measured releases.",
                     JoinWithAnd(labels), labels.size() == 1 ? "is" : "are");
}

}  // namespace opcompat
