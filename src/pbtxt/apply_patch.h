#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pbtxt/unified_diff.h"

namespace opcompat {

// The bytes of files, by path. A file that does not exist has no value.
using FileContents = std::map<std::string, std::optional<std::string>>;

// The files that a patch names, on both sides of it.
struct PatchedFiles {
  FileContents before{}, after{};
  // The files that the patch fits neither way. They are on neither side.
  std::set<std::string> misfits{};
};

// Works out both sides from the files that `read` gives, whether or not the patch is applied to
// them yet. Line ends do not count. A hunk that is not at its stated line must fit in just one
// place. A part may have two different paths only if it renames or copies a file.
PatchedFiles RecoverVersions(
    const std::vector<FilePatch>& parts,
    const std::function<std::optional<std::string>(const std::string&)>& read);

}  // namespace opcompat
