#include <fmt/format.h>

#include <array>

#include "compat/families/rule_families.h"
#include "compat/list_change.h"
#include "compat/rules.h"
#include "registry/dtype.h"

namespace opcompat {

constexpr Rule kDtypeAdded{
    .id = "dtype-added",
    .severity = Severity::kInfo,
    .why =
        "Old graphs are unaffected. A graph that uses the new dtype does not load on old "
        "builds.",
    .example = "'T: {float}' becomes 'T: {float, bfloat16}'",
    .fix =
        "Register a kernel for the dtype; 'opcompat check --verify' tests that it has a "
        "meaning.",
    .changelog = {.topic = ChangelogTopic::kNewDtypes},
};

constexpr Rule kDtypeRemoved{
    .id = "dtype-removed",
    .severity = Severity::kError,
    .why = "Old graphs that use the dtype no longer load.",
    .example = "'T: {float, half}' becomes 'T: {float}', or 'T: type' becomes 'T: {float}'",
    .fix = "Keep allowing the dtype, even if it has no kernel.",
    .changelog = {.heading = "Removed dtypes",
                  .advice =
                      "Cast to a dtype that the op still allows, and export the graph again."},
};

constexpr Rule kDtypeReordered{
    .id = "dtype-reordered",
    .severity = Severity::kInfo,
    .why = "The order of allowed dtypes means nothing to a graph.",
    .example = "'T: {half, float}' becomes 'T: {float, half}'",
    .fix = "Nothing.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

constexpr Rule kDtypeDuplicated{
    .id = "dtype-duplicated",
    .severity = Severity::kInfo,
    .why = "Listing a dtype twice is harmless, but often a slip for another dtype.",
    .example = "'T: {half, float}' becomes 'T: {half, half, float}'",
    .fix = "List each dtype once.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

constexpr Rule kDtypeDeduplicated{
    .id = "dtype-deduplicated",
    .severity = Severity::kInfo,
    .why = "The dtype is still allowed; only a repeat of it went.",
    .example = "'T: {half, half, float}' becomes 'T: {half, float}'",
    .fix = "Nothing.",
    .changelog = {.topic = ChangelogTopic::kCosmetic},
};

RuleList DtypeRules() {
  static constexpr std::array kRules{&kDtypeAdded, &kDtypeRemoved, &kDtypeReordered,
                                     &kDtypeDuplicated, &kDtypeDeduplicated};
  return kRules;
}

void FindDtypeChanges(OpChange& change, const AttrPair& attr) {
  if (!IsTypeAttr(attr.after)) return;
  const auto add = [&](const Rule& rule, Breaks breaks, const std::string& what,
                       const std::vector<pb::DataType>& dtypes) {
    Finding& finding =
        change.Add(rule, breaks, attr.name(), attr.name() + " " + what, attr.location);
    for (const pb::DataType dtype : dtypes) finding.values.push_back(DtypeName(dtype));
  };
  const auto add_if_any = [&](const Rule& rule, Breaks breaks, std::string_view verb,
                              const std::vector<pb::DataType>& dtypes) {
    if (dtypes.empty()) return;
    add(rule, breaks, fmt::format("{} {}", verb, DescribeDtypes(dtypes)), dtypes);
  };

  // If one side allows any dtype, the added or removed dtypes cannot be listed.
  if (attr.before.has_allowed_values() != attr.after.has_allowed_values()) {
    if (attr.before.has_allowed_values()) {
      add(kDtypeAdded, Breaks::kNewGraphs, "now allows any dtype", {});
    } else {
      const std::vector<pb::DataType> allowed = AllowedDtypes(attr.after);
      add(kDtypeRemoved, Breaks::kOldGraphs,
          "allowed any dtype, and now " +
              (allowed.empty() ? "none" : "only " + DescribeDtypes(allowed)),
          {});
    }
    return;
  }
  const ListChange dtypes(DtypesIn(attr.before.allowed_values()),
                          DtypesIn(attr.after.allowed_values()));
  add_if_any(kDtypeRemoved, Breaks::kOldGraphs, "no longer allows", dtypes.removed);
  add_if_any(kDtypeAdded, Breaks::kNewGraphs, "now allows", dtypes.added);
  add_if_any(kDtypeDuplicated, Breaks::kNone, "now repeats", dtypes.repeated_more);
  add_if_any(kDtypeDeduplicated, Breaks::kNone, "lost a repeat of", dtypes.repeated_less);
  if (dtypes.is_reordered)
    add(kDtypeReordered, Breaks::kNone, "lists its dtypes in another order", {});
}

}  // namespace opcompat
