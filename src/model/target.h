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
  // Whose versions and policy apply. With none, versions go unchecked and unknown attrs are fatal.
  const Release* release = nullptr;
  // The first registry is that release's, and not only like it.
  bool is_bundled = false;
  ImportRules rules{};
  // Of the first registry's ops, if they are known.
  std::optional<KernelIndex> kernels{};

  // Null if there is none.
  const OpEntry* FindOp(std::string_view name) const;
};

// A bare list of ops.
Target TargetOf(Registry ops);

// Makes targets, and reads each source for them once.
class Targets {
 public:
  explicit Targets(Sources& sources) : sources_(sources) {}

  // From sources joined by "+". `like` names the release that lends its versions and policy to a
  // first source that is no release; it may be empty.
  Target Load(const std::string& spelling, const std::string& like = "");

  // Oldest first.
  const std::vector<Release>& releases() { return sources_.releases().all(); }
  const Registry& OpsOf(const Release& release) { return *RegistryOf(release.Label()); }

  // Gives a bundled release the kernels that it has for `ops`.
  void AddKernels(const std::set<std::string>& ops, Target& target);

 private:
  const std::shared_ptr<const Registry>& RegistryOf(const std::string& spelling);

  Sources& sources_;
  std::map<std::string, std::shared_ptr<const Registry>> registries_;
  std::vector<ImportRules> rules_;
};

// The targets in a few words, with neighbouring releases as a run: "tf:1.1.0 to tf:1.5.1 and
// tf:2.4.3".
std::string DescribeTargets(const std::vector<const Target*>& targets);

}  // namespace opcompat
