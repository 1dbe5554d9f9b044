#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "source/sources.h"

// Ops in files that are not known to hold any, for searches of a change or of a whole tree.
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

  // By name. Of an op that several files have, the first counts.
  std::map<std::string, Op> ops{};
  // The message for each file that seems to hold ops but cannot be read, by its path.
  std::map<std::string, std::string> errors{};
};

// Reads each file by itself. It may be C++, a list of ops or a history, whose last entries count.
FoundOps ReadOpsOfEachFile(const Sources& sources, const FileTree& tree,
                           const std::vector<std::string>& files, const CppOptions& options);

}  // namespace opcompat
