#include "release/known_kernels.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "pbtxt/text_writer.h"
#include "registry/kernel_index.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// Two lists have the same keys if they accept the same nodes.
std::set<std::string> KernelKeys(const Release& list, const std::string& op, Device device) {
  std::set<std::string> keys;
  for (pb::KernelDef kernel : list.contents->KernelsOf(op).kernel()) {
    if (!IsKernelForDevice(kernel, DeviceName(device))) continue;
    kernel.clear_device_type();
    kernel.clear_host_memory_arg();
    kernel.clear_priority();
    keys.insert(ComparableBytes(kernel));
  }
  return keys;
}

bool DeclaresAllDtypesOf(const Release& list, const OpEntry& op) {
  const OpEntry* listed = list.FindOp(op.name());
  return listed != nullptr && std::ranges::all_of(op.def->attr(), [&](const pb::AttrDef& attr) {
           if (!IsTypeAttr(attr)) return true;
           const pb::AttrDef* other = FindAttr(*listed->def, attr.name());
           return other != nullptr && std::ranges::all_of(AllowedDtypes(attr), [&](auto dtype) {
                    return std::ranges::count(AllowedDtypes(*other), dtype) > 0;
                  });
         });
}

bool AreKernelsKnown(const OpEntry& op, const std::vector<const Release*>& lists, Device device) {
  const std::set<std::string> keys = KernelKeys(*lists.front(), op.name(), device);
  return std::ranges::all_of(
             lists, [&](auto* list) { return KernelKeys(*list, op.name(), device) == keys; }) &&
         std::ranges::any_of(lists, [&](auto* list) { return DeclaresAllDtypesOf(*list, op); });
}

}  // namespace

KnownKernels ListKnownKernels(const Release& release, Device device) {
  const KernelEvidence& evidence = release.KernelsFor(device);
  if (evidence.lists.empty()) {
    throw Error("{} does not report its kernels{}", release.label,
                release.is_dated()
                    ? ": it is a dated release, and lacks two measured neighbours that do"
                    : "; the first that does is tf:1.14.0");
  }
  const bool is_borrowed = !evidence.borrowed_from.empty();
  KnownKernels known;
  for (const OpEntry& op : release.contents->AllOps().ops()) {
    if (is_borrowed && !AreKernelsKnown(op, evidence.lists, device))
      known.unknown_ops.insert(op.name());
  }
  const pb::KernelList listed = evidence.lists.front()->contents->AllKernels();
  for (const pb::KernelDef& kernel : listed.kernel()) {
    const bool is_left_out = is_borrowed && (release.FindOp(kernel.op()) == nullptr ||
                                             known.unknown_ops.contains(kernel.op()));
    if (!is_left_out && IsKernelForDevice(kernel, DeviceName(device)))
      *known.list.add_kernel() = kernel;
  }
  return known;
}

}  // namespace opcompat
