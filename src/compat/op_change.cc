#include "compat/op_change.h"

#include <utility>

namespace opcompat {

Finding MakeChange(const Rule& rule, Breaks breaks, const std::string& op, std::string subject,
                   std::string message, Location location) {
  Finding finding =
      MakeFinding(rule, op, std::move(subject), std::move(message), std::move(location));
  finding.backward = breaks == Breaks::kNone || breaks == Breaks::kNewGraphs;
  finding.forward = breaks == Breaks::kNone || breaks == Breaks::kOldGraphs;
  return finding;
}

Finding& OpChange::Add(const Rule& rule, Breaks breaks, std::string subject, std::string message,
                       Location location) {
  return findings.emplace_back(MakeChange(rule, breaks, after.name(), std::move(subject),
                                          std::move(message), std::move(location)));
}

}  // namespace opcompat
