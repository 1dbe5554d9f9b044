#pragma once

#include <set>
#include <string>

#include "gate/change.h"
#include "gate/patch/patch_paths.h"

namespace opcompat {

struct PatchChange {
  Change change{};
  // The files that the patch does not fit. They are among the change's hidden places.
  std::set<std::string> misfits{};
};

// Both sides of a patch, made from the files on disk, to which it may or may not be applied.
// `files` are the project's on disk, and `label` names the patch.
PatchChange ChangeInPatch(const PlacedPatch& patch, const std::string& label,
                          const ProjectSpec& spec, const ProjectFiles& files);

// "PATCH fits FILE neither as it is nor as if it were applied already".
std::string DescribeMisfit(const std::string& label, const std::string& path);

}  // namespace opcompat
