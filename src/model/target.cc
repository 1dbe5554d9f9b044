#include "model/target.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

// Splits at each "+", except one that is part of an existing path, as in c++/ops.cc.
std::vector<std::string> SplitSources(const std::string& spelling) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin <= spelling.size();) {
    const std::string rest = spelling.substr(begin);
    const std::size_t shortest = std::min(rest.find('+'), rest.size());
    std::size_t length = rest.size();
    std::error_code absent;
    while (length > shortest && !std::filesystem::exists(rest.substr(0, length), absent)) {
      length = rest.rfind('+', length - 1);
    }
    if (length == 0) throw Error("'{}' needs a source on each side of its '+'", spelling);
    parts.push_back(rest.substr(0, length));
    begin += length + 1;
  }
  return parts;
}

bool IsNextRelease(const Target& earlier, const Target& later) {
  return earlier.is_bundled && later.is_bundled && later.release == earlier.release + 1 &&
         std::equal(earlier.registries.begin() + 1, earlier.registries.end(),
                    later.registries.begin() + 1, later.registries.end());
}

}  // namespace

const OpEntry* Target::FindOp(std::string_view name) const {
  for (const auto& registry : registries) {
    if (const OpEntry* op = registry->Find(name)) return op;
  }
  return nullptr;
}

Target TargetOf(Registry ops) {
  Target target{.label = ops.label()};
  target.registries.push_back(std::make_shared<Registry>(std::move(ops)));
  return target;
}

const std::shared_ptr<const Registry>& Targets::RegistryOf(const std::string& spelling) {
  std::shared_ptr<const Registry>& registry = registries_[spelling];
  if (registry == nullptr) registry = std::make_shared<Registry>(sources_.LoadRegistry(spelling));
  return registry;
}

Target Targets::Load(const std::string& spelling, const std::string& like) {
  std::vector<std::string> parts = SplitSources(spelling);
  Target target{.is_bundled = IsReleaseSpelling(parts.front())};
  if (target.is_bundled || !like.empty()) {
    target.release = &sources_.releases().Find(target.is_bundled ? parts.front() : like);
    if (rules_.empty()) rules_ = BundledImportRules(releases());
    target.rules = rules_[target.release - releases().data()];
  }
  if (target.is_bundled) {
    parts.front() = target.release->Label();
  } else {
    // A fork may have dtypes of its own.
    target.rules.dtypes.clear();
  }
  target.label = Join(parts, "+");
  for (const std::string& part : parts) target.registries.push_back(RegistryOf(part));
  return target;
}

void Targets::AddKernels(const std::set<std::string>& ops, Target& target) {
  if (!target.is_bundled || !target.release->has_kernel_list) return;
  target.kernels.emplace(
      KernelEntriesOf(sources_.releases().KernelsOf(*target.release, ops), target.label));
}

std::string DescribeTargets(const std::vector<const Target*>& targets) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < targets.size(); first = ++last) {
    while (last + 1 < targets.size() && IsNextRelease(*targets[last], *targets[last + 1])) ++last;
    runs.push_back(last == first
                       ? targets[first]->label
                       : targets[first]->release->Label() + " to " + targets[last]->label);
  }
  return JoinWithAnd(runs);
}

}  // namespace opcompat
