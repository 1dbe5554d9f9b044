#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values.pb.h"
#include "registry/finding.h"
#include "verify/mode.h"

namespace opcompat {

enum class CellStatus { kPass, kFail, kNoKernel, kUntested };

// "pass", "fail", "no-kernel" or "untested".
std::string_view CellStatusName(CellStatus status);

// What a cell's results were compared with.
enum class CellBasis { kNone, kJudge, kLaw, kRecorded, kCrossDtype, kUnoptimized };

// "judge", "law", "recorded", "cross-dtype" or "unoptimized"; "" if nothing was compared.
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
  // Set for a real runtime.
  std::optional<Mode> mode{};
  // True if a kernel ran, even if its results could be compared with nothing.
  bool has_run = false;
  // True if only some of its cases were run, to save time.
  bool is_sampled = false;
  // True if the op's shape function was compared with the outputs in this dtype.
  bool has_shape_check = false;
};

// Of recorded cases.
struct CaseTally {
  std::size_t passed = 0, failed = 0, untested = 0;
};

struct Verification {
  std::vector<Cell> cells{};
  Findings findings{};
  // For one op: the largest change from the baseline, in ULP.
  double size_of_change = 0;
};

}  // namespace opcompat
