#include "commands/reading_findings.h"

#include <set>
#include <string>
#include <tuple>

namespace opcompat {

Findings ReadingFindings::all() const {
  // The key has the file's name but not its folder, revision or line, which can differ between the
  // two sides.
  const auto key = [](const Finding& finding) {
    const std::string& path = finding.location.path;
    return std::tuple(finding.rule, finding.op, finding.message,
                      path.substr(path.find_last_of("/:") + 1));
  };
  Findings kept;
  std::set<decltype(key(Finding()))> said;
  std::set<std::string> places;
  for (const Finding& finding : findings_) {
    said.insert(key(finding));
    const std::string place =
        ToString(finding.location) + '\n' + finding.op + '\n' + finding.message;
    if (places.insert(place).second) kept.push_back(finding);
  }
  for (const Finding& finding : old_) {
    if (finding.severity != Severity::kError && !said.contains(key(finding)))
      kept.push_back(finding);
  }
  return kept;
}

}  // namespace opcompat
