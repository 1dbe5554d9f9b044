#include "model/target.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

void RefusePythonAsTarget(const std::string& path) {
  std::error_code absent;
  if (!GlobMatches("*bin/python", path) && !GlobMatches("*bin/python[23]*", path) &&
      !std::filesystem::exists(path + "/bin/python", absent))
    return;
  throw Error("{0} is a Python; run 'opcompat capture {0} -o NAME.release', and name that file",
              ShellQuote(path));
}

bool IsNextRelease(const Target& earlier, const Target& later) {
  return earlier.is_bundled && later.is_bundled && later.release == earlier.release + 1 &&
         !earlier.loader && !later.loader && earlier.registries == later.registries;
}

}  // namespace

const Registry& Target::OwnOps() const {
  return is_release ? release->contents->AllOps() : *registries.front();
}

Support Target::TreatsFunctionsAs(FunctionSupport support) const {
  if (release != nullptr) return release->behaviour.functions.Is(support);
  return support == FunctionSupport::kInstantiated ? Support::kYes : Support::kNo;
}

const OpEntry* Target::FindOp(std::string_view name) const {
  if (is_release && !(RunsWithoutPython() && release->python_only_ops.contains(name))) {
    if (const OpEntry* op = release->FindOp(name)) return op;
  }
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
  if (registry == nullptr)
    registry = std::make_shared<Registry>(sources_.LoadRegistry(SourceList{spelling}));
  return registry;
}

Target Targets::Load(const std::string& spelling, const std::string& like) {
  std::vector<std::string> parts = SplitSources(spelling);
  RefusePythonAsTarget(parts.front());
  const NamedRelease* own = sources_.FindRelease(parts.front());
  Target target{.is_release = own != nullptr, .is_bundled = IsReleaseSpelling(parts.front())};
  if (own != nullptr || !like.empty()) {
    const NamedRelease* named = own != nullptr ? own : sources_.FindRelease(like);
    if (named == nullptr) named = sources_.FindRelease("tf:" + like);
    target.release = named->release;
    target.loader = named->loader;
    target.lacks_python = named->loader.value_or(Loader::kPython) != Loader::kPython ||
                          named->release->origin == Release::Origin::kLibrary;
    target.packages = named->packages;
    target.notes = named->notes;
  }
  if (own != nullptr) parts.front() = own->label;
  target.label = Join(parts, "+");
  for (std::size_t index = own != nullptr ? 1 : 0; index < parts.size(); ++index)
    target.registries.push_back(RegistryOf(parts[index]));
  return target;
}

Target Targets::OnRelease(const Release& release, const Target& like) {
  Target target = Load(release.label);
  target.device = like.device;
  target.loader = like.loader;
  target.lacks_python = like.lacks_python;
  target.packages = like.packages;
  if (like.is_release) target.registries = like.registries;
  return target;
}

const Release& Targets::NewestMeasured() {
  return *std::find_if(releases().rbegin(), releases().rend(),
                       [](const Release& release) { return !release.is_dated(); });
}

std::string DescribeTargets(const std::vector<const Target*>& targets) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < targets.size(); first = ++last) {
    while (last + 1 < targets.size() && IsNextRelease(*targets[last], *targets[last + 1])) ++last;
    runs.push_back(last == first ? targets[first]->label
                                 : targets[first]->release->label + " to " + targets[last]->label);
  }
  return JoinWithAnd(runs);
}

}  // namespace opcompat
