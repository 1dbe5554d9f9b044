#include "capture/record.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "pbtxt/text_writer.h"
#include "registry/kernel_index.h"
#include "registry/op_def.h"
#include "registry/successor.h"
#include "source/libraries.h"

namespace opcompat {
namespace {

// Some Python packages register the ops of TensorFlow's unit tests, always with this one. Elsewhere
// a name such as Simple belongs to the user's own op.
constexpr std::string_view kTelltaleTestOp = "KernelLabel";

std::set<std::string> UnitTestOpsAmong(const pb::OpList& ops) {
  if (std::ranges::count(ops.op(), kTelltaleTestOp, &pb::OpDef::name) == 0) return {};
  const std::string text = ReadFile(BundledFile("capture/unit-test-ops.txt"));
  const std::vector<std::string_view> names = Split(text, '\n');
  return {names.begin(), names.end()};
}

void AddSortedKernels(const pb::KernelList& kernels, const std::set<std::string>& left_out,
                      pb::ReleaseRecord& record) {
  std::multimap<std::tuple<std::string, std::string, std::string>, const pb::KernelDef*> sorted;
  for (const pb::KernelDef& kernel : kernels.kernel()) {
    if (!left_out.contains(kernel.op()))
      sorted.emplace(std::tuple(kernel.op(), kernel.device_type(), ToText(kernel)), &kernel);
  }
  for (const auto& [key, kernel] : sorted) *record.add_kernel() = *kernel;
}

}  // namespace

pb::ReleaseRecord MakeRecord(const pb::ReleaseFacts& facts, pb::OpList ops,
                             const std::optional<pb::KernelList>& kernels) {
  const std::set<std::string> test_ops = UnitTestOpsAmong(ops);
  const Registry registry("", PublicOpsOf(std::move(ops), ""));
  pb::ReleaseRecord record;
  pb::ReleaseFacts& own_facts = *record.mutable_facts() = facts;
  for (const OpEntry& op : registry.ops()) {
    if (test_ops.contains(op.name())) continue;
    *record.add_op() = WithoutDocs(*op.def);
    if (const OpEntry* successor = FindNamedSuccessor(op, registry))
      (*own_facts.mutable_successor())[op.name()] = successor->name();
  }
  if (!kernels) return record;
  AddSortedKernels(*kernels, test_ops, record);
  own_facts.set_lists_kernels(true);
  // A CPU build registers GPU kernels too, but only for ops that compute nothing there.
  own_facts.set_is_gpu_build(std::ranges::any_of(record.kernel(), [](const auto& kernel) {
    return kernel.op() == "MatMul" && IsKernelForDevice(kernel, "GPU");
  }));
  return record;
}

}  // namespace opcompat
