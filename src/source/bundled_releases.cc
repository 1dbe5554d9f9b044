#include "source/bundled_releases.h"

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "proto/releases.pb.h"

namespace opcompat {
namespace {

constexpr std::string_view kReleasePrefix = "tf:";

void ParseStored(const google::protobuf::RepeatedPtrField<std::string>& stored, std::size_t index,
                 google::protobuf::Message& message) {
  if (index >= static_cast<std::size_t>(stored.size()) ||
      !message.ParseFromString(stored[static_cast<int>(index)])) {
    throw Error("the bundled releases are damaged; reinstall opcompat");
  }
}

}  // namespace

bool IsReleaseSpelling(std::string_view spelling) { return spelling.starts_with(kReleasePrefix); }

BundledReleases::BundledReleases(const std::string& path)
    : bundle_(std::make_shared<pb::ReleaseBundle>()) {
  if (!bundle_->ParseFromString(ReadFile(path)) || bundle_->release().empty()) {
    throw Error("{} is damaged; reinstall opcompat", path);
  }
  for (const auto& release : bundle_->release()) {
    releases_.push_back({.version = release.version(),
                         .graph_def_version = release.graph_def_version(),
                         .min_consumer = release.min_consumer(),
                         .min_producer = release.min_producer(),
                         .ignores_unknown_attrs = release.ignores_unknown_attrs(),
                         .has_kernel_list = !release.kernel().empty()});
  }
  parsed_ops_.resize(bundle_->op_size());
  parsed_kernels_.resize(bundle_->kernel_size());
}

const Release& BundledReleases::Find(std::string_view version) const {
  if (IsReleaseSpelling(version)) version.remove_prefix(kReleasePrefix.size());
  const auto is_meant = [&](const Release& release) {
    return release.version == version ||
           release.version.substr(0, release.version.rfind('.')) == version;
  };
  if (std::ranges::count_if(releases_, is_meant) == 1)
    return *std::ranges::find_if(releases_, is_meant);
  std::vector<std::string> versions;
  for (const Release& release : releases_) versions.push_back(release.version);
  throw Error("tf:{} is not bundled; the bundled releases are {}", version, JoinWithAnd(versions));
}

int BundledReleases::IndexOf(const Release& release) const {
  return static_cast<int>(&Find(release.version) - releases_.data());
}

Registry BundledReleases::OpsOf(const Release& release) {
  const auto& stored = bundle_->release(IndexOf(release));
  std::vector<OpEntry> entries(stored.op_size());
  const std::string label = release.Label();
  ParallelFor(entries.size(), [&](std::size_t index) {
    const std::size_t position = stored.op(static_cast<int>(index));
    std::shared_ptr<const pb::OpDef>& op = parsed_ops_.at(position);
    if (op == nullptr) {
      auto fresh = std::make_shared<pb::OpDef>();
      ParseStored(bundle_->op(), position, *fresh);
      op = std::move(fresh);
    }
    entries[index] = {.def = op, .location = {label}, .may_have_unknown_fields = false};
    if (!op->has_deprecation()) return;
    const auto successor = stored.successor().find(op->name());
    if (successor != stored.successor().end()) entries[index].named_successor = successor->second;
  });
  return {label, std::move(entries)};
}

pb::KernelList BundledReleases::KernelsOf(const Release& release) const {
  if (!release.has_kernel_list) {
    const auto first = std::ranges::find(releases_, true, &Release::has_kernel_list);
    throw Error("{} does not report its kernels{}", release.Label(),
                first == releases_.end() ? "" : "; the first that does is " + first->Label());
  }
  pb::KernelList kernels;
  for (const std::size_t position : bundle_->release(IndexOf(release)).kernel()) {
    ParseStored(bundle_->kernel(), position, *kernels.add_kernel());
  }
  return kernels;
}

pb::KernelList BundledReleases::KernelsOf(const Release& release,
                                          const std::set<std::string>& ops) {
  pb::KernelList kernels;
  for (const std::size_t position : bundle_->release(IndexOf(release)).kernel()) {
    std::shared_ptr<const pb::KernelDef>& kernel = parsed_kernels_.at(position);
    if (kernel == nullptr) {
      auto fresh = std::make_shared<pb::KernelDef>();
      ParseStored(bundle_->kernel(), position, *fresh);
      kernel = std::move(fresh);
    }
    if (ops.contains(kernel->op())) *kernels.add_kernel() = *kernel;
  }
  return kernels;
}

}  // namespace opcompat
