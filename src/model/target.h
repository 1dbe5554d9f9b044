#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registry/registry.h"
#include "release/catalog.h"
#include "source/sources.h"

namespace opcompat {

// A runtime that a model may be given to.
struct Target {
  // "tf:2.15.0", "serving:2.8", "tf:2.15.0+my_ops.cc", "ops.pbtxt".
  std::string label{};
  // The release that decides the GraphDef version and the behaviour. If it is null, versions are
  // not checked and unknown attrs are fatal.
  const Release* release = nullptr;
  // True if the target has that release's ops and kernels, and false if the release came from
  // --like.
  bool is_release = false;
  // True if it is also one of the bundled releases, and not a release file.
  bool is_bundled = false;
  // The ops that are not the release's: a plain list, and each library that is loaded into it.
  std::vector<std::shared_ptr<const Registry>> registries{};
  // From a named runtime or from --loader. With none, the model must work with all loaders.
  std::optional<Loader> loader{};
  // True if it stands for the release's TFLite interpreter, which has no loaders.
  bool is_lite = false;
  // True for a server, a language binding or a C library.
  bool lacks_python = false;
  // With no device, a model that needs a GPU is usable, and the report says what it needs.
  std::optional<Device> device{};
  // The packages of custom ops that a named runtime is built with.
  std::vector<std::string> packages{};
  // Sentences that a report must have if the user named this target.
  std::vector<std::string> notes{};

  bool RunsWithoutPython() const { return lacks_python || loader == Loader::kServing; }
  // Null if there is none.
  const OpEntry* FindOp(std::string_view name) const;
  // The ops of the first source. For a release, this parses them all.
  const Registry& OwnOps() const;
  // A target with no release treats functions as current releases do.
  Support TreatsFunctionsAs(FunctionSupport support) const;
  bool ListsCpuKernels() const { return is_release && !release->cpu_kernels.lists.empty(); }
};

// Returns a target that has these ops and no release.
Target TargetOf(Registry ops);

// Makes targets from the user's spellings, and reads each source only once.
class Targets {
 public:
  explicit Targets(Sources& sources) : sources_(sources) {}

  // `spelling` is one or more sources joined by "+". If the first is not a release, the
  // target behaves like the release named by `like`, which may be empty.
  Target Load(const std::string& spelling, const std::string& like = "");

  // Returns a bundled release with the loader, the device and the custom ops of `like`.
  Target OnRelease(const Release& release, const Target& like);

  // Oldest first.
  const std::vector<Release>& releases() { return sources_.releases().all(); }
  const Release& NewestMeasured();

 private:
  const std::shared_ptr<const Registry>& RegistryOf(const std::string& spelling);

  Sources& sources_;
  std::map<std::string, std::shared_ptr<const Registry>> registries_;
};

// Lists the targets, with consecutive releases as a range: "tf:1.1.0 to tf:1.5.1 and tf:2.4.3".
std::string DescribeTargets(const std::vector<const Target*>& targets);

}  // namespace opcompat
