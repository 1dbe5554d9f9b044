#pragma once

#include <set>
#include <string>
#include <vector>

#include "registry/finding.h"
#include "registry/unread_ops.h"

namespace opcompat {

class ReadingCache;

// How to read C++. No part of it reaches the compiler as an argument.
struct CppOptions {
  // Absolute, or from the working folder.
  std::vector<std::string> include_folders{};
  // NAME or NAME=VALUE.
  std::vector<std::string> defines{};
  // Globs for the files and folders to skip. A glob may match any consecutive parts of a path.
  std::vector<std::string> excludes{};
  // The names of the ops to pass over if their registrations cannot be read.
  std::vector<std::string> excluded_ops{};
  // The bundled release whose type classes apply; empty for the newest.
  std::string release{};
  // If true, files that git ignores or that are outside the repository are treated as absent.
  bool versioned_only = false;
  // For a caller that reads many revisions of one tree, one after another. May be null.
  ReadingCache* cache = nullptr;

  bool operator==(const CppOptions&) const = default;
};

// The options of a config, with those of the command line on top.
CppOptions Combine(const CppOptions& flags, const CppOptions& config);

// The findings from one reading of C++, and the files that it depends on. Paths are absolute.
struct CppReading {
  Findings findings{};
  // Sources moves these into the Registry that it makes.
  UnreadOps unread{};
  // Every file and include folder that was looked for, whether or not it was there.
  std::set<std::string> paths_tried{};
  // The files that were found, with no links in their paths.
  std::set<std::string> files{};
  // Those of them that the tree lacks, and that were taken from the disk.
  std::set<std::string> files_from_disk{};
};

}  // namespace opcompat
