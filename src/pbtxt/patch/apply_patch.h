#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pbtxt/patch/unified_diff.h"

namespace opcompat {

// The bytes of files, by path. A file that does not exist has no value.
using FileContents = std::map<std::string, std::optional<std::string>>;

// The contents of the files that a patch names, before and after the patch.
struct PatchedFiles {
  FileContents before{}, after{};
  // The files to which the patch applies neither forwards nor in reverse. They are left out of
  // `before` and `after`.
  std::set<std::string> misfits{};
};

// Reconstructs the files before and after a patch from the contents that `read` returns, whether or
// not the patch has been applied to them. Line endings are ignored. A hunk that does not match at
// its stated line must match at exactly one other place. A FilePatch may have two different paths
// only if it is a rename or a copy.
PatchedFiles RecoverVersions(
    const std::vector<FilePatch>& parts,
    const std::function<std::optional<std::string>(const std::string&)>& read);

}  // namespace opcompat
