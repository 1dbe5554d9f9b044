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

// The headings of a changelog, in the order in which it shows them.
enum class ChangelogTopic {
  kBreaking,
  kBehaviour,
  kDeprecations,
  kNewOps,
  kNewDtypes,
  kNewAttrs,
  kOther,
  kCosmetic,
};

// How a changelog presents the findings of one rule.
struct ChangelogText {
  // The topic for the rule's info-level findings. Errors always go under kBreaking, and warnings go
  // under kBehaviour unless this is kDeprecations.
  ChangelogTopic topic = ChangelogTopic::kOther;
  // The name of this kind of break, such as "Removed ops". Only for a rule that reports errors.
  std::string_view heading{};
  // What the owner of a saved graph must do about such a break. The rule's `fix`, in contrast, is
  // for whoever changed the op.
  std::string_view advice{};
};

// The list of an op's args that a rule is about.
enum class RuleArgs { kNone, kInputs, kOutputs };

// A kind of finding. Each rule is a constant beside the code that reports it. `explain` and
// docs/rules.md show its text.
struct Rule {
  std::string_view id;
  // The usual severity. A single finding may have another.
  Severity severity;
  std::string_view why;
  std::string_view example;
  std::string_view fix;
  // These two matter only to rules that compare two versions of an op.
  ChangelogText changelog{};
  RuleArgs args = RuleArgs::kNone;
};

using RuleList = std::span<const Rule* const>;

// One labelled fact about a finding, such as {"got", "0.5"}. The label is a word or two.
struct Detail {
  std::string label{}, value{};

  bool operator==(const Detail&) const = default;
};

// One result of an analysis. Its strings are not escaped; each format escapes them.
struct Finding {
  const Rule* rule = nullptr;
  Severity severity = Severity::kInfo;
  std::string op{};
  // The name of the attr or arg, or "".
  std::string subject{};
  // What happened, in one line. It omits the op's name, so that ops with the same change can share
  // a line.
  std::string message{};
  Location location{};
  // True if every old graph still loads on the new registry and computes the same result.
  bool backward = true;
  // True if the same holds for every new graph on the old registry, provided that the graph leaves
  // new attrs at their defaults and strips them.
  bool forward = true;
  // What to do in this case. If it is empty, the rule's fix applies.
  std::string fix{};
  // The things that the message names, such as the DT_ names of added dtypes or an op's successor.
  // They are part of the finding's fingerprint.
  std::vector<std::string> values{};
  // What does not fit in the one-line message, in the order in which reports show it.
  std::vector<Detail> details{};
  // Set for a finding that tends to repeat. Reports show the findings of one rule and one cause as
  // a group, unless --verbose is given, and use this as the group's message. For example:
  // "a registration depends on GOOGLE_CUDA, which is not defined". It is not written to JSON.
  std::string cause{};
  // True if the finding matters so little that the formats for people only count it, unless
  // --verbose is given.
  bool is_minor = false;
  // True if the base of the comparison had this finding too.
  bool preexisting = false;
  bool waived = false;
  std::string waiver_reason{};

  std::string_view Fix() const { return fix.empty() ? rule->fix : fix; }
  // Returns true if the finding counts towards the exit code.
  bool IsLive() const { return !waived && !preexisting; }
};

using Findings = std::vector<Finding>;

// Returns a finding with the rule's usual severity.
Finding MakeFinding(const Rule& rule, std::string op, std::string subject, std::string message,
                    Location location);

void Append(Findings& findings, Findings more);

}  // namespace opcompat
