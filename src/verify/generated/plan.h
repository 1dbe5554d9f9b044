#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "verify/verify.h"

namespace opcompat {

// The cases of one op with one dtype for each of its type attrs.
struct Job {
  OpNode node{};
  // The cells that it speaks for, as indexes into its plan's.
  std::vector<std::size_t> cells{};
  // "half", "Tidx = int64", "half and float".
  std::string label{};
  // The one that a replay names.
  pb::DataType dtype = pb::DT_INVALID;
  // It differs from the base job only in a lesser attr, such as the dtype of an axis.
  bool is_secondary = false;
  bool is_base = false;
};

// What there is to do for one op.
struct Plan {
  const OpEntry* op = nullptr;
  // The op whose meaning it has; empty if the judge knows none.
  std::string reference{};
  // Its selected cells, and the findings that need no run. Cells with no job are settled.
  Verification verification{};
  std::vector<Job> jobs{};
};

// Returns the dtype of the cell of an op that has no type attr: that of its first arg.
pb::DataType FirstFixedDtype(const pb::OpDef& op);

// Each dtype of each type attr is tried with usual dtypes for the other attrs. Where two attrs
// are alike, as those of a cast are, each pair is.
Plan PlanFor(const OpEntry& op, const Backend& backend, const VerifyOptions& options);

}  // namespace opcompat
