#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "source/file_tree.h"
#include "source/git/repository.h"

namespace opcompat {

// A file or folder whose contents cannot be seen on both sides of a change: a submodule that is
// not checked out, or a part of a patch that lacks its hunks or does not fit.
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
struct Change {
  // These are read on two threads at once, so they share no tree.
  std::shared_ptr<const FileTree> before{}, after{};
  // It follows the word "at", as in "at the merge base with main".
  std::string base_name{};
  // The folder in which the base's files are searched for.
  std::string root{};
  // Null for a patch.
  SharedRepository repository{};

  // The files and submodules that may differ between the sides.
  std::function<std::vector<std::string>()> list_changed{};
  // It need not look at a path for which its argument is false.
  std::function<std::vector<HiddenPlace>(const std::function<bool(const std::string&)>&)>
      find_hidden{};
  // False for a file of `after` that git has not been told about.
  std::function<bool(const std::string&)> is_tracked = [](const std::string&) { return true; };

  // Whether the base itself has this file or folder. A patch's base is made from the disk, whose
  // generated files say nothing about it.
  bool HadPath(const std::string& path) const {
    return before->Has(path) && !before->IsUnversioned(path);
  }
};

}  // namespace opcompat
