#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/families/rule_families.h"
#include "compat/rules.h"

namespace opcompat {

constexpr Rule kDeprecationAdded{
    .id = "deprecation-added",
    .severity = Severity::kWarning,
    .why =
        "TensorFlow refuses the op in any graph whose producer version is at or above the "
        "deprecation's.",
    .example = "Foo gains 'deprecation { version: 22 }'",
    .fix = "Choose a version above that of every build that has written graphs with this op.",
    .changelog = {.topic = ChangelogTopic::kDeprecations},
};

constexpr Rule kDeprecationVersionChanged{
    .id = "deprecation-version-changed",
    .severity = Severity::kWarning,
    .why = "An earlier version refuses graphs that used to load. A later one is only an info.",
    .example = "The deprecation's version goes from 22 to 21",
    .fix = "Keep the version, or move it later.",
    .changelog = {.topic = ChangelogTopic::kDeprecations},
};

constexpr Rule kDeprecationRemoved{
    .id = "deprecation-removed",
    .severity = Severity::kInfo,
    .why =
        "Old graphs are unaffected. New graphs that use the op do not load on the builds that "
        "deprecate it.",
    .example = "Foo loses 'deprecation { version: 17 }'",
    .fix = "Nothing.",
    .changelog = {.topic = ChangelogTopic::kDeprecations},
};

RuleList DeprecationRules() {
  static constexpr std::array kRules{&kDeprecationAdded, &kDeprecationVersionChanged,
                                     &kDeprecationRemoved};
  return kRules;
}

void FindDeprecationChanges(OpChange& change) {
  const int before = change.before.deprecation().version();
  const int after = change.after.deprecation().version();
  const auto add = [&](const Rule& rule, Breaks breaks, const std::string& message) -> Finding& {
    return change.Add(rule, breaks, "", message, change.entry.DeprecationLocation());
  };
  if (!change.before.has_deprecation()) {
    if (!change.after.has_deprecation()) return;
    add(kDeprecationAdded, Breaks::kOldGraphs,
        fmt::format("deprecated: graphs of GraphDef version {} or later no longer load", after));
  } else if (!change.after.has_deprecation()) {
    add(kDeprecationRemoved, Breaks::kNewGraphs,
        fmt::format("no longer deprecated: graphs of GraphDef version {} or later load again",
                    before));
  } else if (before != after) {
    const bool is_earlier = after < before;
    const int first = std::min(before, after);
    const int last = std::max(before, after) - 1;
    Finding& finding =
        add(kDeprecationVersionChanged, is_earlier ? Breaks::kOldGraphs : Breaks::kNewGraphs,
            fmt::format("the deprecation moved from version {} to {}: graphs of GraphDef {} {}",
                        before, after,
                        first == last ? fmt::format("version {}", first)
                                      : fmt::format("versions {} to {}", first, last),
                        is_earlier ? "no longer load" : "load again"));
    if (!is_earlier) {
      finding.severity = Severity::kInfo;
      finding.fix = "Nothing.";
    }
  }
}

}  // namespace opcompat
