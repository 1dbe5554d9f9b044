#include <fmt/format.h>

#include <array>

#include "compat/families/rule_families.h"

namespace opcompat {

constexpr Rule kAttrMovedToInput{
    .id = "attr-moved-to-input",
    .severity = Severity::kError,
    .why = "Old nodes set the attr and lack the input, so they no longer load.",
    .example = "Attr 'k: int' becomes input 'k: int32'",
    .fix = "Leave this op as it was, and add a successor (FooV2) that takes the input.",
    .changelog = {.heading = "Attrs that became inputs",
                  .advice = "Pass the value as a tensor, and export the graph again."},
    .args = RuleArgs::kInputs,
};

constexpr Rule kInputMovedToAttr{
    .id = "input-moved-to-attr",
    .severity = Severity::kError,
    .why = "Old nodes have one input too many, so they no longer load.",
    .example = "Input 'axis: int32' becomes attr 'axis: int'",
    .fix = "Leave this op as it was, and add a successor (FooV2) that takes the attr.",
    .changelog = {.heading = "Inputs that became attrs",
                  .advice = "Pass the value as a constant attr, and export the graph again."},
    .args = RuleArgs::kInputs,
};

RuleList MoveRules() {
  static constexpr std::array kRules{&kAttrMovedToInput, &kInputMovedToAttr};
  return kRules;
}

void FindMoves(OpChange& change) {
  const PlacedArgs old_inputs = PlaceArgs(change, change.before, Side::kInput);
  const PlacedArgs new_inputs = PlaceArgs(change, change.after, Side::kInput);
  std::unordered_set<std::string_view> old_names;
  for (const PlacedArg& input : old_inputs) old_names.insert(input.name());
  std::unordered_set<std::string_view> new_names;

  for (const PlacedArg& input : new_inputs) {
    const std::string& name = input.name();
    new_names.insert(name);
    const bool was_attr = change.old_attrs.Find(name) != nullptr && !old_names.contains(name);
    if (!was_attr || change.new_attrs.Find(name) != nullptr) continue;
    change.moved.insert(name);
    change.Add(kAttrMovedToInput, Breaks::kBoth, name,
               fmt::format("attr '{}' became input '{}'", name, DescribeArg(*input.def)),
               change.entry.InputLocation(input.index));
  }

  // If the slots still match, a missing input was renamed or merged and did not become an attr.
  if (MatchBySlots(old_inputs, new_inputs, Side::kInput)) return;
  for (const PlacedArg& input : old_inputs) {
    const std::string& name = input.name();
    const int index = change.new_attrs.IndexOf(name);
    if (index < 0 || new_names.contains(name) || change.old_attrs.Find(name) != nullptr) continue;
    change.moved.insert(name);
    change.Add(
        kInputMovedToAttr, Breaks::kBoth, name,
        fmt::format("input '{}' became attr '{}'", name, DescribeAttr(change.after.attr(index))),
        change.entry.AttrLocation(index));
  }
}

}  // namespace opcompat
