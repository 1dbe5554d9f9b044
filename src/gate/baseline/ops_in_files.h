#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "source/sources.h"

// Finds ops in files that no flag or config names, when searching a change or a whole tree.
namespace opcompat {

// The files at or below `path` that may hold ops, going by their names. Tests, links to folders
// and whatever is hidden or generated are left out.
std::vector<std::string> FilesThatMayHoldOps(const FileTree& tree, const std::string& path);

// Whether the text has a call that registers an op.
bool MentionsRegistration(std::string_view text);

// Whether the text has the name of one of `ops` in double quotes.
bool QuotesAnyOp(std::string_view text, const Registry& ops);

struct FoundOps {
  struct Op {
    OpEntry entry{};
    std::string file{};
  };

  // Keyed by op name. If several files have an op, the first file's is kept.
  std::map<std::string, Op> ops{};
  // The message for each file that seems to hold ops but cannot be read, by its path.
  std::map<std::string, std::string> errors{};
};

// Reads each file separately. A file may be C++, a list of ops or a history. From a history, each
// op's last entry is used.
FoundOps ReadOpsOfEachFile(const Sources& sources, const FileTree& tree,
                           const std::vector<std::string>& files, const CppOptions& options);

}  // namespace opcompat
