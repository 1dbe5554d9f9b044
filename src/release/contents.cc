#include "release/contents.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "release/bundle.h"

namespace opcompat {

ReleaseContents::ReleaseContents(std::shared_ptr<const Bundle> bundle, int release,
                                 std::string label)
    : bundle_(std::move(bundle)), release_(release), label_(std::move(label)) {}

std::optional<OpEntry> ReleaseContents::MakeEntry(int name) const {
  std::shared_ptr<const pb::OpDef> def = bundle_->OpOf(release_, name);
  if (def == nullptr) return std::nullopt;
  // A file may come from a fork, but the bundle has only fields that our schema knows.
  OpEntry entry{.def = std::move(def),
                .location = {label_},
                .may_have_unknown_fields = bundle_->release_count() == 1};
  const pb::ReleaseFacts& facts = bundle_->FactsOf(release_);
  if (entry.def->has_deprecation()) {
    const auto successor = facts.successor().find(entry.name());
    if (successor != facts.successor().end()) entry.named_successor = successor->second;
  }
  const auto unknown = std::lower_bound(
      facts.unknown().begin(), facts.unknown().end(), entry.name(),
      [](const pb::UnknownOpParts& parts, const std::string& op) { return parts.op() < op; });
  if (unknown != facts.unknown().end() && unknown->op() == entry.name()) {
    entry.unknown = std::make_shared<UnknownParts>(
        UnknownParts{unknown->signature(), {unknown->attr().begin(), unknown->attr().end()}});
  }
  return entry;
}

const OpEntry* ReleaseContents::FindOp(std::string_view name) const {
  const std::optional<int> number = bundle_->FindName(name);
  if (!number) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto [slot, is_new] = entries_.try_emplace(*number);
  if (is_new) slot->second = MakeEntry(*number);
  return slot->second ? &*slot->second : nullptr;
}

const Registry& ReleaseContents::AllOps() const {
  const std::scoped_lock lock(mutex_);
  if (all_ops_) return *all_ops_;
  std::vector<OpEntry> entries;
  for (int name = 0; name < bundle_->name_count(); ++name) {
    if (std::optional<OpEntry> entry = MakeEntry(name)) entries.push_back(std::move(*entry));
  }
  return all_ops_.emplace(label_, std::move(entries));
}

const pb::KernelList& ReleaseContents::KernelsOf(std::string_view op) const {
  const std::optional<int> name = bundle_->FindName(op);
  return name ? bundle_->KernelsOf(release_, *name) : pb::KernelList::default_instance();
}

pb::KernelList ReleaseContents::AllKernels() const {
  pb::KernelList kernels;
  for (int name = 0; name < bundle_->name_count(); ++name)
    kernels.MergeFrom(bundle_->KernelsOf(release_, name));
  return kernels;
}

}  // namespace opcompat
