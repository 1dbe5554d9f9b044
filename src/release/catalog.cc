#include "release/catalog.h"

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "release/bundle.h"
#include "release/release_file.h"

namespace opcompat {
namespace {

constexpr std::string_view kReleasePrefix = "tf:";

// `release` must already be at its final address, since its kernel evidence points to it.
void ReadRelease(const std::shared_ptr<const Bundle>& bundle, int index, const std::string& label,
                 Release& release) {
  const pb::ReleaseFacts& facts = bundle->FactsOf(index);
  release = {.label = label,
             .version = facts.version(),
             .number = ParseVersion(facts.version()).value(),
             .origin = static_cast<Release::Origin>(facts.origin()),
             .behaviour_from = facts.behaviour_from(),
             .graph_def_version = facts.graph_def_version(),
             .is_graph_def_version_known = facts.has_graph_def_version(),
             .min_consumer = facts.min_consumer(),
             .min_producer = facts.min_producer(),
             .ignores_unknown_attrs = facts.ignores_unknown_attrs(),
             .behaviour = MeasuredBehaviour(facts.behaviour()),
             .contents = std::make_shared<ReleaseContents>(bundle, index, label),
             .python_only_ops = {facts.python_only_op().begin(), facts.python_only_op().end()},
             .assumed_ops = {facts.assumed_op().begin(), facts.assumed_op().end()}};
  if (facts.has_lite()) release.lite.measured.values = {&facts.lite()};
  if (facts.lists_kernels()) release.cpu_kernels.lists = {&release};
  if (facts.is_gpu_build()) release.gpu_kernels.lists = {&release};
}

std::shared_ptr<const Bundle> BundleOfFile(std::string_view bytes, const std::string& label) {
  std::vector<pb::ReleaseRecord> records;
  records.push_back(ParseReleaseFile(bytes, label));
  return std::make_shared<Bundle>(PackReleases(records));
}

NamedRelease WithCaveat(const Release& release) {
  NamedRelease named{.release = &release, .label = release.label};
  if (std::string caveat = release.Caveat(); !caveat.empty()) named.notes = {std::move(caveat)};
  return named;
}

}  // namespace

bool IsReleaseSpelling(std::string_view spelling) {
  return spelling.starts_with(kReleasePrefix) || IsRuntimeSpelling(spelling);
}

Catalog::Catalog() {
  const std::shared_ptr<const Bundle> bundle = Bundle::Installed();
  bundled_.resize(bundle->release_count());
  for (int index = 0; index < bundle->release_count(); ++index) {
    Release& release = bundled_[index];
    ReadRelease(bundle, index, std::string(kReleasePrefix) + bundle->FactsOf(index).version(),
                release);
    if (!release.gpu_kernels.lists.empty()) gpu_build_ = &release;
  }
  for (Release& release : bundled_) {
    if (release.is_dated()) DeriveFromNeighbours(release);
    BorrowGpuKernels(release);
  }
}

void Catalog::DeriveFromNeighbours(Release& dated) const {
  const Release* earlier = nullptr;
  const Release* later = nullptr;
  for (const Release& release : bundled_) {
    if (release.is_dated()) continue;
    if (release.number < dated.number) earlier = &release;
    if (release.number > dated.number && later == nullptr) later = &release;
  }
  if (earlier == nullptr) throw Error("{} has no measured release before it", dated.label);
  dated.behaviour =
      BehaviourBetween(earlier->behaviour, later == nullptr ? nullptr : &later->behaviour);
  dated.lite.measured = later == nullptr
                            ? AtLeast(earlier->lite.measured)
                            : FactBetween(earlier->lite.measured, later->lite.measured);
  if (!dated.is_graph_def_version_known) dated.graph_def_version = earlier->graph_def_version;
  if (later == nullptr || earlier->cpu_kernels.lists.empty() || later->cpu_kernels.lists.empty())
    return;
  dated.cpu_kernels = {{earlier, later},
                       fmt::format("{} and {}, where they agree", earlier->label, later->label)};
}

void Catalog::BorrowGpuKernels(Release& release) const {
  if (!release.gpu_kernels.lists.empty() || gpu_build_ == nullptr) return;
  release.gpu_kernels = {{gpu_build_}, "the GPU build of " + gpu_build_->label};
}

const Release& Catalog::NewestMeasured() const {
  return *std::find_if(bundled_.rbegin(), bundled_.rend(),
                       [](const Release& release) { return !release.is_dated(); });
}

const Release& Catalog::FindMinorVersion(const VersionNumber& version,
                                         std::string_view subject) const {
  const VersionNumber first_patch{version[0], version[1], 0};
  const auto next = std::ranges::lower_bound(bundled_, first_patch, {}, &Release::number);
  if (next != bundled_.end() && IsSameMinorVersion(next->number, version)) return *next;
  const std::string neighbours =
      next == bundled_.begin() ? "the oldest bundled release is " + next->label
      : next == bundled_.end()
          ? "the newest bundled release is " + bundled_.back().label
          : fmt::format("its neighbours are {} and {}", (next - 1)->label, next->label);
  throw Error(
      "{} is not bundled; {}. To record a build that you have, run `opcompat capture PYTHON -o "
      "NAME.release`, and name that file instead",
      subject, neighbours);
}

NamedRelease Catalog::Find(std::string_view spelling) const {
  if (!spelling.starts_with(kReleasePrefix) && spelling.find(':') != std::string_view::npos) {
    const NamedRuntime runtime = FindRuntime(spelling);
    const Release& release = FindMinorVersion(
        ParseVersion(runtime.tensorflow).value(),
        fmt::format("{} is built on TensorFlow {}, which", spelling, runtime.tensorflow));
    NamedRelease named = WithCaveat(release);
    named.label = spelling;
    named.loader = runtime.loader;
    named.packages = runtime.packages;
    if (!named.packages.empty()) {
      named.notes.push_back(fmt::format("{} also has ops of {}, which are not listed here.",
                                        spelling, JoinWithAnd(named.packages)));
    }
    named.notes.insert(named.notes.begin(),
                       fmt::format("{} is built on TensorFlow {}, so it gets the answer for {}.",
                                   spelling, runtime.tensorflow, release.label));
    return named;
  }
  if (spelling.starts_with(kReleasePrefix)) spelling.remove_prefix(kReleasePrefix.size());
  const std::optional<VersionNumber> version = ParseVersion(spelling);
  if (!version) {
    throw Error(
        "tf:{} names no release; write a version such as tf:{}. The bundled releases are "
        "{} to {}",
        spelling, MinorVersionText(NewestMeasured().number), bundled_.front().label,
        bundled_.back().label);
  }
  const Release& release = FindMinorVersion(*version, fmt::format("tf:{}", spelling));
  NamedRelease named = WithCaveat(release);
  if (spelling != release.version && spelling != MinorVersionText(release.number)) {
    named.notes.insert(
        named.notes.begin(),
        fmt::format(
            "tf:{} is not bundled, so it gets the answer for {}, of the same minor version.",
            spelling, release.label));
  }
  return named;
}

NamedRelease Catalog::AddFile(std::string_view bytes, const std::string& label) {
  const auto bundle = BundleOfFile(bytes, label);
  Release& release = files_.emplace_back();
  ReadRelease(bundle, 0, label, release);
  // A source tree may have ops that its nearest measured release lacks.
  release.behaviour.compiled_ops.may_have_more = release.origin == Release::Origin::kSource;
  // The kernels that were read from source code are neither all of a build's nor all in a build.
  if (release.origin == Release::Origin::kSource && !release.cpu_kernels.lists.empty()) {
    const auto nearest = std::ranges::find(bundled_, release.behaviour_from, &Release::version);
    release.cpu_kernels = {};
    if (nearest != bundled_.end() && !nearest->cpu_kernels.lists.empty()) {
      release.cpu_kernels = {
          {&release, &*nearest},
          fmt::format("its source code and {}, where they agree", nearest->label)};
    }
  }
  BorrowGpuKernels(release);
  return WithCaveat(release);
}

std::vector<OpEntry> OpsOfReleaseFile(std::string_view bytes, const std::string& label) {
  const auto bundle = BundleOfFile(bytes, label);
  return ReleaseContents(bundle, 0, label).AllOps().ops();
}

}  // namespace opcompat
