#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/import_rules.h"
#include "registry/kernel_index.h"
#include "registry/registry.h"
#include "registry/release.h"
#include "source/sources.h"

namespace opcompat {

// A runtime that a model may be given to.
struct Target {
  // "tf:2.15.0", "tf:2.15.0+my_ops.cc", "ops.pbtxt".
  std::string label{};
  // The build's own ops, then those of each library that is loaded into it.
  std::vector<std::shared_ptr<const Registry>> registries{};
  // The release that decides the GraphDef version and the handling of unknown attrs. If it is null,
  // versions are not checked and unknown attrs are fatal.
  const Release* release = nullptr;
  // True if the first registry is that release's own, and false if the release came from --like.
  bool is_bundled = false;
  ImportRules rules{};
  // The kernels for the first registry's ops, if they are known.
  std::optional<KernelIndex> kernels{};

  // Null if there is none.
  const OpEntry* FindOp(std::string_view name) const;
};

// Returns a target that has these ops and no release.
Target TargetOf(Registry ops);

// Makes targets from the user's spellings, and reads each source only once.
class Targets {
 public:
  explicit Targets(Sources& sources) : sources_(sources) {}

  // `spelling` is one or more sources joined by "+". If the first is not a bundled release, the
  // target behaves like the release named by `like`, which may be empty.
  Target Load(const std::string& spelling, const std::string& like = "");

  // Oldest first.
  const std::vector<Release>& releases() { return sources_.releases().all(); }
  const Registry& OpsOf(const Release& release) { return *RegistryOf(release.Label()); }

  // If the target is a bundled release with a list of kernels, loads its kernels for `ops`.
  void AddKernels(const std::set<std::string>& ops, Target& target);

 private:
  const std::shared_ptr<const Registry>& RegistryOf(const std::string& spelling);

  Sources& sources_;
  std::map<std::string, std::shared_ptr<const Registry>> registries_;
  std::vector<ImportRules> rules_;
};

// Lists the targets, with consecutive releases as a range: "tf:1.1.0 to tf:1.5.1 and tf:2.4.3".
std::string DescribeTargets(const std::vector<const Target*>& targets);

}  // namespace opcompat
