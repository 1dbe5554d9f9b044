#include "source/git/index.h"

#include <algorithm>

#include "base/text.h"

namespace opcompat {

GitMode ParseGitMode(std::string_view digits) {
  if (digits == "40000" || digits == "040000") return GitMode::kFolder;
  if (digits == "120000") return GitMode::kLink;
  return digits == "160000" ? GitMode::kSubmodule : GitMode::kFile;
}

GitIndex ReadIndex(const GitRepository& repository) {
  const std::string output = repository.Run({"ls-files", "--stage", "-t", "-z"});
  GitIndex index;
  // Each record is "TAG MODE ID STAGE", a tab and the path.
  for (const std::string_view record : Split(output, '\0')) {
    const std::size_t tab = record.find('\t');
    const std::vector<std::string_view> words = Split(record.substr(0, tab), ' ');
    index.push_back({.path = std::string(record.substr(tab + 1)),
                     .id = std::string(words.at(2)),
                     .mode = ParseGitMode(words.at(1)),
                     .is_skipped = words.at(0) == "S",
                     .stage = ParseInteger<int>(words.at(3)).value_or(0)});
  }
  return index;
}

GitIndex::const_iterator LowerBound(const GitIndex& index, const std::string& path) {
  return std::ranges::lower_bound(index, path, {}, &IndexEntry::path);
}

}  // namespace opcompat
