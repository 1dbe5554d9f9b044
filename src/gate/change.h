#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git/repository.h"

namespace opcompat {

// A file or folder whose contents are unavailable on at least one side of a change: a submodule
// that is not checked out, or a file for which a patch has no hunks, or hunks that do not apply.
struct HiddenPlace {
  std::string path{};
  // What is wrong and how to fix it, as a sentence without its full stop.
  std::string problem{};
  bool may_be_folder = true;
  bool is_changed = true;
  // True if the change removes it, so that only the base is incomplete.
  bool is_removed = false;
};

// The two sides of a change, whether they come from git or from a patch. Paths are absolute.
struct ProposedChange {
  // These are read on two threads at once, so they must not share an underlying FileTree.
  std::shared_ptr<const FileTree> before{}, after{};
  // Names the base in messages, after the word "at": "at the merge base with main".
  std::string base_name{};
  // The folder in which the base's files are searched for.
  std::string root{};
  // Null for a patch.
  SharedRepository repository{};

  // The files and submodules that may differ between the sides.
  std::function<std::vector<std::string>()> list_changed{};
  // Returns the hidden places. The argument is a predicate that says whether a path matters to the
  // check. Places that do not matter may be left out.
  std::function<std::vector<HiddenPlace>(const std::function<bool(const std::string&)>&)>
      find_hidden{};
  // Returns false for a file of `after` that is not in git's index.
  std::function<bool(const std::string&)> is_tracked = [](const std::string&) { return true; };

  // Whether the base really had this file or folder. Generated files do not count: a patch's base
  // is rebuilt from the disk, where they may be newer than the base.
  bool HadPath(const std::string& path) const {
    return before->Has(path) && !before->IsUnversioned(path);
  }
};

}  // namespace opcompat
