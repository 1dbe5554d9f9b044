#include <fmt/format.h>

#include <array>

#include "compat/families/rule_families.h"
#include "compat/rules.h"
#include "pbtxt/text_writer.h"
#include "registry/attr_value.h"

namespace opcompat {

constexpr Rule kDefaultAdded{
    .id = "default-added",
    .severity = Severity::kInfo,
    .why =
        "Old graphs all set the attr. A new graph that leaves it out does not load on old "
        "builds.",
    .example = "'axis: int' becomes 'axis: int = 0'",
    .fix = "Nothing, but do not strip this default from graphs that old builds must load.",
};

constexpr Rule kDefaultChanged{
    .id = "default-changed",
    .severity = Severity::kError,
    .why =
        "Graphs that were saved without the attr still load, and silently compute something "
        "else.",
    .example = "'epsilon: float = 0.001' becomes 'epsilon: float = 0.0001'",
    .fix = "Restore the default, and pass the new value from the code that builds graphs.",
    .changelog = {.heading = "Changed defaults",
                  .advice = "Graphs saved without the attr silently take the new value: set the "
                            "old one explicitly."},
};

constexpr Rule kDefaultRemoved{
    .id = "default-removed",
    .severity = Severity::kError,
    .why = "Graphs that were saved without the attr no longer load.",
    .example = "'axis: int = 0' becomes 'axis: int'",
    .fix = "Restore the default.",
    .changelog = {.heading = "Removed defaults",
                  .advice = "Set the attr explicitly, and export the graph again."},
};

constexpr Rule kDefaultRespelled{
    .id = "default-respelled",
    .severity = Severity::kInfo,
    .why = "The default is the same value, stored in another way.",
    .example = "A tensor's 'int_val: 1' becomes the same bytes in 'tensor_content'",
    .fix = "Nothing.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

RuleList DefaultRules() {
  static constexpr std::array kRules{&kDefaultAdded, &kDefaultChanged, &kDefaultRemoved,
                                     &kDefaultRespelled};
  return kRules;
}

void FindDefaultChanges(OpChange& change, const AttrPair& attr) {
  const pb::AttrValue& before = attr.before.default_value();
  const pb::AttrValue& after = attr.after.default_value();
  const auto add = [&](const Rule& rule, Breaks breaks, const std::string& what) {
    change.Add(rule, breaks, attr.name(), fmt::format("attr '{}' {}", attr.name(), what),
               attr.location);
  };
  if (!attr.before.has_default_value()) {
    if (!attr.after.has_default_value()) return;
    add(kDefaultAdded, Breaks::kNewGraphs, "now defaults to " + DescribeAttrValue(after));
  } else if (!attr.after.has_default_value()) {
    add(kDefaultRemoved, Breaks::kOldGraphs, "lost its default " + DescribeAttrValue(before));
  } else if (!AttrValuesEqual(before, after)) {
    add(kDefaultChanged, Breaks::kBoth,
        fmt::format("changed its default from {} to {}", DescribeAttrValue(before),
                    DescribeAttrValue(after)));
  } else if (ComparableBytes(before) != ComparableBytes(after)) {
    add(kDefaultRespelled, Breaks::kNone, "stores the same default in another way");
  }
}

}  // namespace opcompat
