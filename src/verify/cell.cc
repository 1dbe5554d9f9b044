#include "verify/cell.h"

#include <array>

namespace opcompat {

std::string_view CellStatusName(CellStatus status) {
  switch (status) {
    case CellStatus::kPass:
      return "pass";
    case CellStatus::kFail:
      return "fail";
    case CellStatus::kNoKernel:
      return "no-kernel";
    case CellStatus::kUntested:
      break;
  }
  return "untested";
}

std::string_view CellBasisName(CellBasis basis) {
  constexpr std::array kNames{"", "judge", "law", "recorded", "cross-dtype", "unoptimized"};
  return kNames.at(static_cast<std::size_t>(basis));
}

}  // namespace opcompat
