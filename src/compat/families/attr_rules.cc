#include <fmt/format.h>

#include <array>

#include "compat/families/rule_families.h"
#include "compat/rules.h"

namespace opcompat {

constexpr Rule kAttrAdded{
    .id = "attr-added",
    .severity = Severity::kInfo,
    .why =
        "Old graphs take the default. New graphs load on old builds only while the attr is at "
        "its default and is stripped.",
    .example = "New attr 'stable: bool = false'",
    .fix = "Make sure that the default keeps the old behaviour.",
    .changelog = {.topic = ChangelogTopic::kNewAttrs},
};

constexpr Rule kAttrAddedWithoutDefault{
    .id = "attr-added-without-default",
    .severity = Severity::kError,
    .why = "Old graphs carry no value for the attr, so they no longer load.",
    .example = "New attr 'stable: bool'",
    .fix = "Give the attr a default that keeps the old behaviour.",
    .changelog = {.heading = "New required attrs",
                  .advice = "Export the graph again, so that its nodes set the attr."},
};

constexpr Rule kAttrRemoved{
    .id = "attr-removed",
    .severity = Severity::kError,
    .why = "Old graphs set the attr. They no longer load, or it is silently ignored.",
    .example = "Attr 'seed: int = 0' is deleted or renamed",
    .fix = "Keep the attr under its old name, even if the kernel ignores it.",
    .changelog = {.heading = "Removed attrs",
                  .advice = "Stop setting the attr, and export the graph again."},
};

constexpr Rule kAttrTypeChanged{
    .id = "attr-type-changed",
    .severity = Severity::kError,
    .why = "Old graphs hold a value of the old type, so they no longer load.",
    .example = "'axis: int' becomes 'axis: list(int)'",
    .fix = "Keep the attr as it was, and add one of the new type with a default.",
    .changelog = {.heading = "Retyped attrs",
                  .advice = "Give the attr a value of its new type, and export the graph again."},
};

constexpr Rule kAttrReordered{
    .id = "attr-reordered",
    .severity = Severity::kInfo,
    .why = "Graphs name their attrs, so the order matters only to generated wrappers.",
    .example = "Attrs 'T, axis' become 'axis, T'",
    .fix = "Nothing, unless callers pass these attrs by position.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

RuleList AttrRules() {
  static constexpr std::array kRules{&kAttrAdded, &kAttrAddedWithoutDefault, &kAttrRemoved,
                                     &kAttrTypeChanged, &kAttrReordered};
  return kRules;
}

namespace {

void ReportNewAttr(OpChange& change, int index) {
  const pb::AttrDef& attr = change.after.attr(index);
  const Location location = change.entry.AttrLocation(index);
  if (attr.has_default_value()) {
    change.Add(kAttrAdded, Breaks::kNone, attr.name(),
               fmt::format("new attr '{}'", DescribeAttr(attr)), location);
  } else {
    change.Add(kAttrAddedWithoutDefault, Breaks::kBoth, attr.name(),
               fmt::format("new attr '{}' has no default", attr.name()), location);
  }
}

void CompareAttrs(OpChange& change, const AttrPair& attr) {
  if (attr.before.type() != attr.after.type()) {
    change.Add(kAttrTypeChanged, Breaks::kBoth, attr.name(),
               fmt::format("attr '{}' changed from {} to {}", attr.name(), attr.before.type(),
                           attr.after.type()),
               attr.location);
    return;
  }
  FindDtypeChanges(change, attr);
  FindConstraintChanges(change, attr);
  FindDefaultChanges(change, attr);
}

}  // namespace

void FindAttrChanges(OpChange& change) {
  int previous_index = -1;
  bool is_reordered = false;
  for (const pb::AttrDef& before : change.before.attr()) {
    const int index = change.new_attrs.IndexOf(before.name());
    if (index >= 0) {
      is_reordered = is_reordered || index < previous_index;
      previous_index = index;
      const pb::AttrDef& after = change.after.attr(index);
      if (&before != &after)
        CompareAttrs(change, {before, after, change.entry.AttrLocation(index)});
    } else if (!change.moved.contains(before.name())) {
      // New graphs omit the attr, so an old build can load them only if the attr has a default.
      change.Add(kAttrRemoved, before.has_default_value() ? Breaks::kOldGraphs : Breaks::kBoth,
                 before.name(), fmt::format("attr '{}' was removed", before.name()),
                 change.entry.location);
    }
  }
  for (int index = 0; index < change.after.attr_size(); ++index) {
    const std::string& name = change.after.attr(index).name();
    if (change.old_attrs.Find(name) == nullptr && !change.moved.contains(name)) {
      ReportNewAttr(change, index);
    }
  }
  if (is_reordered) {
    change.Add(kAttrReordered, Breaks::kNone, "", "the attrs changed order", change.entry.location);
  }
}

}  // namespace opcompat
