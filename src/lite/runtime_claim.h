#pragma once

#include <string>
#include <string_view>

#include "model/summary/assessment.h"

namespace opcompat {

// A file's own min_runtime_version, beside what a survey of the releases found.
struct RuntimeClaim {
  // Empty if the file states none.
  std::string stated{};
  // The label of the oldest release that can use the file, or "" if none can.
  std::string oldest_usable{};
  // How the survey contradicts the file, such as "it does not run on tf:2.4.3". Empty if it does
  // not.
  std::string contradiction{};
};

RuntimeClaim CompareRuntimeClaim(std::string_view stated, const Assessment& survey);

}  // namespace opcompat
