#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gate/project.h"
#include "pbtxt/patch/unified_diff.h"

// A patch does not say which folder it was made in, so that folder is found by matching the patch's
// paths with the files on disk. A "part" of a patch is its change to one file.
namespace opcompat {

struct PlacedPatch {
  // The patch's parts with absolute paths. The old and new paths differ only for a rename or a
  // copy.
  std::vector<FilePatch> parts{};
  // The folder that the patch was made in.
  std::string root{};
  // Maps each absolute path to the name that the patch gives it.
  std::map<std::string, std::string> names{};
  // The paths that match the patch's only in their last components. They are guesses: the patch may
  // be about other files.
  std::set<std::string> guessed{};
};

// Resolves the patch's paths to absolute paths. `files` are the project's files on disk, and
// `folder` is the project's folder.
PlacedPatch PlacePatch(const std::vector<FilePatch>& patch, const ProjectFiles& files,
                       const std::string& folder);

// Whether the part changes a file that exists under one name on both sides.
bool IsModification(const FilePatch& part);

// Whether the disk has the part's file under its old or its new path.
bool IsOnDisk(const FilePatch& part);

// Whether the part changes the file `place` or, if `place` is a folder, a file in it.
bool Touches(const FilePatch& part, const std::optional<std::string>& place);
bool Touches(const FilePatch& part, const SourceList& places);

}  // namespace opcompat
