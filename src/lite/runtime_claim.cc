#include "lite/runtime_claim.h"

#include "base/text.h"

namespace opcompat {

RuntimeClaim CompareRuntimeClaim(std::string_view stated, const Assessment& survey) {
  RuntimeClaim claim{.stated = Printable(stated)};
  const std::vector<const Target*> passing = survey.Passing();
  if (!passing.empty()) claim.oldest_usable = passing.front()->label;
  std::optional<VersionNumber> least = ParseVersion(stated);
  if (!least) return claim;
  // A release stands for all of its minor version.
  (*least)[2] = 0;
  std::vector<const Target*> failing, earlier;
  for (const TargetVerdict& judged : survey.verdicts) {
    const bool is_promised = judged.target->release->number >= *least;
    if (is_promised && !judged.verdict.usable()) failing.push_back(judged.target);
    if (!is_promised && judged.Passes()) earlier.push_back(judged.target);
  }
  if (!failing.empty()) {
    claim.contradiction = "it does not run on " + DescribeTargets(failing);
  } else if (!earlier.empty()) {
    claim.contradiction = "nothing was found that stops it on " + DescribeTargets(earlier);
  }
  return claim;
}

}  // namespace opcompat
