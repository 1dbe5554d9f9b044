#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compat/three_way/compare_fork.h"
#include "compat/three_way/dtype_numbers.h"
#include "report/report.h"

namespace opcompat {

// What `fork` found. Ours is the fork, and theirs is upstream.
struct ForkSummary {
  // Upstream's is empty if none was given.
  Versions<std::string> labels{};
  ForkComparison ops{};
  // The ops that were not compared, since one kind of source never has them.
  std::vector<std::string> left_out_ops{};
  // Those that were not compared, since a side's C++ may have lost them or hides a change to them.
  std::vector<std::string> unseen_ops{};
  // True if the fork changes a registration of which not even the op's name can be read.
  bool has_unread_changes = false;
  // Where each side's dtype numbers are from, or "" if they are not known.
  Versions<std::string> dtype_sources{};
  DtypeComparison dtypes{};
};

std::shared_ptr<const Section> MakeForkSection(ForkSummary summary);

}  // namespace opcompat
