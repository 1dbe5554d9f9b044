#include "release/bundle.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "pbtxt/text_writer.h"

namespace opcompat {
namespace {

using StoredMessages = google::protobuf::RepeatedPtrField<std::string>;

// Stores each distinct message once.
class Pool {
 public:
  explicit Pool(StoredMessages& stored) : stored_(stored) {}

  // Positions are counted from 1.
  std::uint32_t PositionOf(const google::protobuf::Message& message) {
    const auto [slot, is_new] = positions_.try_emplace(ToBinary(message), stored_.size() + 1);
    if (is_new) *stored_.Add() = slot->first;
    return slot->second;
  }

 private:
  StoredMessages& stored_;
  std::map<std::string, std::uint32_t> positions_;
};

[[noreturn]] void RefuseDamagedBundle() {
  throw Error("the bundled releases are damaged; reinstall opcompat");
}

template <typename Message>
const std::shared_ptr<const Message>& ParseOnce(
    const StoredMessages& stored, std::uint32_t position,
    std::vector<std::shared_ptr<const Message>>& parsed) {
  if (position > parsed.size()) RefuseDamagedBundle();
  std::shared_ptr<const Message>& message = parsed[position - 1];
  if (message == nullptr) {
    auto fresh = std::make_shared<Message>();
    if (!fresh->ParseFromString(stored[static_cast<int>(position - 1)])) RefuseDamagedBundle();
    message = std::move(fresh);
  }
  return message;
}

}  // namespace

pb::ReleaseBundle PackReleases(const std::vector<pb::ReleaseRecord>& records) {
  std::set<std::string> names;
  for (const pb::ReleaseRecord& record : records) {
    for (const pb::OpDef& op : record.op()) names.insert(op.name());
    for (const pb::KernelDef& kernel : record.kernel()) names.insert(kernel.op());
  }
  pb::ReleaseBundle bundle;
  bundle.mutable_name()->Assign(names.begin(), names.end());
  Pool op_pool(*bundle.mutable_op());
  Pool kernel_pool(*bundle.mutable_kernels());
  for (const pb::ReleaseRecord& record : records) {
    std::map<std::string, std::uint32_t> ops;
    for (const pb::OpDef& op : record.op()) ops.emplace(op.name(), op_pool.PositionOf(op));
    std::map<std::string, pb::KernelList> kernels;
    for (const pb::KernelDef& kernel : record.kernel()) *kernels[kernel.op()].add_kernel() = kernel;
    pb::ReleaseBundle::Entry& entry = *bundle.add_release();
    *entry.mutable_facts() = record.facts();
    for (const std::string& name : names) {
      entry.add_op(ops[name]);
      entry.add_kernels(kernels.contains(name) ? kernel_pool.PositionOf(kernels[name]) : 0);
    }
  }
  return bundle;
}

Bundle::Bundle(pb::ReleaseBundle packed)
    : packed_(std::move(packed)), ops_(packed_.op_size()), kernels_(packed_.kernels_size()) {
  const auto is_whole = [&](const pb::ReleaseBundle::Entry& entry) {
    return entry.op_size() == name_count() && entry.kernels_size() == name_count();
  };
  if (release_count() == 0 || !std::ranges::all_of(packed_.release(), is_whole))
    RefuseDamagedBundle();
}

std::shared_ptr<const Bundle> Bundle::Installed() {
  pb::ReleaseBundle packed;
  if (!packed.ParseFromString(ReadFile(BundledFile("releases.pb")))) RefuseDamagedBundle();
  return std::make_shared<Bundle>(std::move(packed));
}

std::optional<int> Bundle::FindName(std::string_view name) const {
  const auto found = std::lower_bound(packed_.name().begin(), packed_.name().end(), name);
  if (found == packed_.name().end() || *found != name) return std::nullopt;
  return static_cast<int>(found - packed_.name().begin());
}

std::shared_ptr<const pb::OpDef> Bundle::OpOf(int release, int name) const {
  const std::uint32_t position = packed_.release(release).op(name);
  if (position == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  return ParseOnce(packed_.op(), position, ops_);
}

const pb::KernelList& Bundle::KernelsOf(int release, int name) const {
  const std::uint32_t position = packed_.release(release).kernels(name);
  if (position == 0) return pb::KernelList::default_instance();
  const std::scoped_lock lock(mutex_);
  return *ParseOnce(packed_.kernels(), position, kernels_);
}

}  // namespace opcompat
