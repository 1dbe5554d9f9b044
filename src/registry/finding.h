#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"

namespace opcompat {

enum class Severity { kInfo, kWarning, kError };

std::string_view SeverityName(Severity severity);
std::optional<Severity> SeverityFromName(std::string_view name);

// A kind of finding. Each is a constant beside the code that reports it, and its text feeds
// `explain` and the rule reference.
struct Rule {
  std::string_view id;
  // The usual one: a finding's own may differ by case.
  Severity severity;
  std::string_view why;
  std::string_view example;
  std::string_view fix;
};

using RuleList = std::span<const Rule* const>;

// One labelled fact about a finding, such as {"got", "0.5"}.
struct Detail {
  std::string label{}, value{};

  bool operator==(const Detail&) const = default;
};

// One thing that an analysis has to say. Its strings are raw; each format escapes them.
struct Finding {
  const Rule* rule = nullptr;
  Severity severity = Severity::kInfo;
  std::string op{};
  // The attr or arg, or "".
  std::string subject{};
  // What happened, without the op's name, so that ops with the same change can share a line.
  std::string message{};
  Location location{};
  // Every old graph still loads on the new registry, and means the same.
  bool backward = true;
  // Every new graph that leaves new attrs at their defaults, stripped, does so on the old one.
  bool forward = true;
  // What to do in this case, where that is more exact than the rule's fix.
  std::string fix{};
  // What the message is about, for grouping: the DT_ names that came or went, a successor's name.
  std::vector<std::string> values{};
  // What does not fit in the one-line message, in the order in which reports show it.
  std::vector<Detail> details{};
  bool preexisting = false;
  bool waived = false;
  std::string waiver_reason{};

  std::string_view Fix() const { return fix.empty() ? rule->fix : fix; }
  // It can decide the exit code.
  bool IsLive() const { return !waived && !preexisting; }
};

using Findings = std::vector<Finding>;

// A finding of the rule's usual severity.
Finding MakeFinding(const Rule& rule, std::string op, std::string subject, std::string message,
                    Location location);

void Append(Findings& findings, Findings more);

}  // namespace opcompat
