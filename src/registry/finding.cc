#include "registry/finding.h"

#include <iterator>
#include <utility>

namespace opcompat {

std::string_view SeverityName(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "info";
}

std::optional<Severity> SeverityFromName(std::string_view name) {
  for (const Severity severity : {Severity::kInfo, Severity::kWarning, Severity::kError}) {
    if (SeverityName(severity) == name) return severity;
  }
  return std::nullopt;
}

Finding MakeFinding(const Rule& rule, std::string op, std::string subject, std::string message,
                    Location location) {
  return {.rule = &rule,
          .severity = rule.severity,
          .op = std::move(op),
          .subject = std::move(subject),
          .message = std::move(message),
          .location = std::move(location)};
}

void Append(Findings& findings, Findings more) {
  findings.insert(findings.end(), std::make_move_iterator(more.begin()),
                  std::make_move_iterator(more.end()));
}

}  // namespace opcompat
