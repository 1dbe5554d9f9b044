#pragma once

#include <memory>
#include <string>
#include <vector>

#include "history/merge/merge_file.h"
#include "report/report.h"

namespace opcompat {

// A MergedFile without its bytes and its findings.
struct MergedFileSummary {
  std::string path{};
  bool is_resolved = false;
  std::size_t op_count = 0, entry_count = 0;
  std::vector<std::string> combined{}, shortened{};
};

MergedFileSummary SummarizeMerge(const std::string& path, const MergedFile& merged);

// Says what became of each file.
std::shared_ptr<const Section> MakeMergeSection(std::vector<MergedFileSummary> files);

}  // namespace opcompat
