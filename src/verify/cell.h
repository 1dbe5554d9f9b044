#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values.pb.h"
#include "registry/finding.h"

namespace opcompat {

enum class CellStatus { kPass, kFail, kNoKernel, kUntested };

// "pass", "fail", "no-kernel" or "untested".
std::string_view CellStatusName(CellStatus status);

// What a cell's results were compared with.
enum class CellBasis { kNone, kJudge, kLaw, kRecorded, kCrossDtype };

// "judge", "law", "recorded" or "cross-dtype"; "" if nothing was compared.
std::string_view CellBasisName(CellBasis basis);

// The result for one op with one dtype for one of its type attrs.
struct Cell {
  std::string op{};
  // Empty for an op with no type attr; `dtype` is then that of its first arg, if it has one.
  std::string attr{};
  pb::DataType dtype = pb::DT_INVALID;
  CellStatus status = CellStatus::kUntested;
  // The largest error of a finite result; absent if nothing was compared.
  std::optional<double> max_ulp{};
  // Why it did not pass; for a pass, any remarks.
  std::string reason{};
  CellBasis basis = CellBasis::kNone;
};

// Of recorded cases.
struct CaseTally {
  std::size_t passed = 0, failed = 0, untested = 0;
};

struct Verification {
  std::vector<Cell> cells{};
  Findings findings{};
};

}  // namespace opcompat
