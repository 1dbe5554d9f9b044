#pragma once

#include <map>
#include <string>
#include <vector>

#include "pbtxt/unified_diff.h"

namespace opcompat {

// Which files on disk the parts of a patch are about. Tools spell a patch's paths from different
// folders and with different prefixes, so this goes by their ends.
struct PatchTargets {
  // A file's changes in their order, by its path as it would be on disk.
  std::map<std::string, std::vector<const FilePatch*>> series{};
  // The parts that are about none of the project's files.
  std::vector<const FilePatch*> others{};
  // Some file was told by its name alone, or not even by that, so it may be another project's.
  bool is_guessed = false;
};

// `places` are the project's history and ops, in that order, as far as it has them. Relative paths
// of the patch may be from `folder`.
PatchTargets FindPatchTargets(const std::vector<FilePatch>& patch,
                              const std::vector<std::string>& places, const std::string& folder);

// For ops in C++, which may include any file: makes targets of the other C++ files too.
void AddCppFiles(const std::string& folder, PatchTargets& targets);

// Whether a path of a patch leads to something on disk, from `folder` or the working folder.
bool IsOnDisk(const std::string& patch_path, const std::string& folder);

// Without git's "a/" or "b/".
std::string WithoutSidePrefix(const std::string& patch_path);

}  // namespace opcompat
