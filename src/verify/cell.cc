#include "verify/cell.h"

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

}  // namespace opcompat
