#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "compat/families/rule_families.h"
#include "compat/list_change.h"
#include "compat/verdict.h"
#include "registry/attr_value.h"

namespace opcompat {

constexpr Rule kAllowedValueAdded{
    .id = "allowed-value-added",
    .severity = Severity::kInfo,
    .why =
        "Old graphs are unaffected. A graph that uses the new value does not load on old "
        "builds.",
    .example = "'padding: {\"SAME\"}' becomes 'padding: {\"SAME\", \"EXPLICIT\"}'",
    .fix = "Make sure that every kernel of the op handles the value.",
};

constexpr Rule kAllowedValueRemoved{
    .id = "allowed-value-removed",
    .severity = Severity::kError,
    .why = "Old graphs that use the value no longer load.",
    .example = "'mode: {\"A\", \"B\"}' becomes 'mode: {\"A\"}', or 'mode: string' does",
    .fix = "Keep allowing the value, and refuse it in the kernel if you must.",
    .changelog = {.heading = "Removed values",
                  .advice =
                      "Choose a value that the attr still allows, and export the graph again."},
};

constexpr Rule kAllowedValuesRelisted{
    .id = "allowed-values-relisted",
    .severity = Severity::kInfo,
    .why = "The order and the repeats of allowed values mean nothing to a graph.",
    .example = "'mode: {\"A\", \"B\"}' becomes 'mode: {\"B\", \"A\"}'",
    .fix = "Nothing.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

constexpr Rule kMinimumRaised{
    .id = "minimum-raised",
    .severity = Severity::kError,
    .why = "Old graphs with a smaller value or a shorter list no longer load.",
    .example = "'N: int >= 1' becomes 'N: int >= 2', or 'N: int' does",
    .fix = "Restore the minimum, and check the value in the kernel or the shape function.",
    .changelog = {.heading = "Raised minimums",
                  .advice = "Meet the new minimum, and export the graph again."},
};

constexpr Rule kMinimumLowered{
    .id = "minimum-lowered",
    .severity = Severity::kInfo,
    .why =
        "Old graphs are unaffected. A graph that goes below the old minimum does not load on "
        "old builds.",
    .example = "'N: int >= 2' becomes 'N: int >= 1'",
    .fix = "Make sure that every kernel of the op handles the smaller values.",
};

RuleList ConstraintRules() {
  static constexpr std::array kRules{&kAllowedValueAdded, &kAllowedValueRemoved,
                                     &kAllowedValuesRelisted, &kMinimumRaised, &kMinimumLowered};
  return kRules;
}

namespace {

std::vector<std::string> AllowedItems(const pb::AttrDef& attr) {
  std::vector<std::string> items;
  for (const std::string& item : attr.allowed_values().list().s()) items.push_back(Quoted(item));
  return items;
}

void FindAllowedValueChanges(OpChange& change, const AttrPair& attr) {
  const auto add = [&](const Rule& rule, Breaks breaks, const std::string& what) -> Finding& {
    return change.Add(rule, breaks, attr.name(), attr.name() + " " + what, attr.location);
  };
  if (attr.before.has_allowed_values() != attr.after.has_allowed_values()) {
    if (attr.before.has_allowed_values()) {
      add(kAllowedValueAdded, Breaks::kNewGraphs, "now allows any value");
    } else {
      add(kAllowedValueRemoved, Breaks::kOldGraphs,
          "allowed any value, and now only " + DescribeAttrValue(attr.after.allowed_values()));
    }
    return;
  }
  const ListChange items(AllowedItems(attr.before), AllowedItems(attr.after));
  if (!items.removed.empty()) {
    add(kAllowedValueRemoved, Breaks::kOldGraphs, "no longer allows " + JoinWithAnd(items.removed))
        .values = items.removed;
  }
  if (!items.added.empty()) {
    add(kAllowedValueAdded, Breaks::kNewGraphs, "now allows " + JoinWithAnd(items.added)).values =
        items.added;
  }
  if (items.is_reordered || !items.repeated_more.empty() || !items.repeated_less.empty()) {
    add(kAllowedValuesRelisted, Breaks::kNone, "lists its allowed values in another way");
  }
}

void FindMinimumChanges(OpChange& change, const AttrPair& attr) {
  const bool is_raised = RaisesMinimum(attr.before, attr.after);
  if (!is_raised && !RaisesMinimum(attr.after, attr.before)) return;
  const auto describe = [](const pb::AttrDef& side) {
    return side.has_minimum() ? std::to_string(side.minimum()) : "none";
  };
  change.Add(is_raised ? kMinimumRaised : kMinimumLowered,
             is_raised ? Breaks::kOldGraphs : Breaks::kNewGraphs, attr.name(),
             fmt::format("the minimum of '{}' went from {} to {}", attr.name(),
                         describe(attr.before), describe(attr.after)),
             attr.location);
}

}  // namespace

void FindConstraintChanges(OpChange& change, const AttrPair& attr) {
  if (!IsTypeAttr(attr.after)) FindAllowedValueChanges(change, attr);
  FindMinimumChanges(change, attr);
}

}  // namespace opcompat
