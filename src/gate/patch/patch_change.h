#pragma once

#include <set>
#include <string>

#include "gate/change.h"
#include "gate/patch/patch_paths.h"

namespace opcompat {

struct PatchChange {
  ProposedChange change{};
  // The files that the patch does not fit. They are among the change's hidden places.
  std::set<std::string> misfits{};
};

// Builds both sides of a patch from the files on disk, whether or not the patch has been applied to
// them. `files` are the project's files on disk, and `label` names the patch in messages.
PatchChange ChangeInPatch(const PlacedPatch& patch, const std::string& label,
                          const ProjectSpec& spec, const ProjectFiles& files);

// "PATCH fits FILE neither as it is nor as if it were applied already".
std::string DescribeMisfit(const std::string& label, const std::string& path);

}  // namespace opcompat
