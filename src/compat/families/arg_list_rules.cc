#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "compat/families/rule_families.h"

namespace opcompat {

constexpr Rule kInputAdded{
    .id = "input-added",
    .severity = Severity::kError,
    .why =
        "Old nodes have one input too few, so they no longer load. A list that is empty by "
        "default is only an info.",
    .example = "New input 'bias: T'",
    .fix = "Add a successor op (FooV2), or make the input a list whose length defaults to 0.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kInputs,
};

constexpr Rule kInputRemoved{
    .id = "input-removed",
    .severity = Severity::kError,
    .why = "Old nodes have one input too many, so they no longer load.",
    .example = "Input 'bias: T' is deleted",
    .fix = "Keep the input and ignore it, or add a successor op (FooV2).",
    .changelog = kChangedSignature,
    .args = RuleArgs::kInputs,
};

constexpr Rule kInputRenamed{
    .id = "input-renamed",
    .severity = Severity::kInfo,
    .why = "Graphs connect inputs by position, so the name matters only to generated wrappers.",
    .example = "Input 'x: T' becomes 'value: T'",
    .fix = "Nothing, unless callers pass the input by keyword.",
    .args = RuleArgs::kInputs,
};

constexpr Rule kInputReordered{
    .id = "input-reordered",
    .severity = Severity::kError,
    .why =
        "Graphs connect inputs by position. Where the types differ, old nodes no longer load. "
        "Where they are alike TensorFlow lets it through and old nodes silently swap their "
        "operands, which is a warning.",
    .example = "Inputs 'x: T, y: T' become 'y: T, x: T'",
    .fix = "Restore the order.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kInputs,
};

constexpr Rule kInputsMerged{
    .id = "inputs-merged",
    .severity = Severity::kInfo,
    .why = "The list's default length covers the same positions, so old nodes still fit.",
    .example = "Inputs 'a: T, b: T' become 'values: N * T' with 'N: int = 2'",
    .fix = "Nothing, unless callers pass the inputs by keyword.",
    .args = RuleArgs::kInputs,
};

constexpr Rule kOutputAdded{
    .id = "output-added",
    .severity = Severity::kError,
    .why =
        "TensorFlow refuses any change to the outputs of old nodes. A list that is empty by "
        "default is only an info.",
    .example = "New output 'indices: int64'",
    .fix = "Add a successor op (FooV2), or make the output a list whose length defaults to 0.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

constexpr Rule kOutputRemoved{
    .id = "output-removed",
    .severity = Severity::kError,
    .why = "Old graphs that read the output, or one after it, no longer load.",
    .example = "Output 'indices: int64' is deleted",
    .fix = "Keep the output, or add a successor op (FooV2).",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

constexpr Rule kOutputRenamed{
    .id = "output-renamed",
    .severity = Severity::kError,
    .why = "Functions refer to outputs by name, so old graphs with functions no longer load.",
    .example = "Output 'y: T' becomes 'result: T'",
    .fix = "Restore the name; an api_def file can rename it in the generated wrappers.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

constexpr Rule kOutputReordered{
    .id = "output-reordered",
    .severity = Severity::kError,
    .why =
        "Graphs read outputs by position, so old graphs get the wrong tensor or no longer "
        "load.",
    .example = "Outputs 'values, indices' become 'indices, values'",
    .fix = "Restore the order.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

RuleList ArgListRules() {
  static constexpr std::array kRules{&kInputAdded,     &kInputRemoved,  &kInputRenamed,
                                     &kInputReordered, &kInputsMerged,  &kOutputAdded,
                                     &kOutputRemoved,  &kOutputRenamed, &kOutputReordered};
  return kRules;
}

namespace {

using Matches = std::vector<ArgMatch>;
using ArgsByName = std::unordered_map<std::string_view, const PlacedArg*>;

ArgsByName IndexByName(const PlacedArgs& args) {
  ArgsByName by_name;
  for (const PlacedArg& arg : args) by_name.emplace(arg.name(), &arg);
  return by_name;
}

std::string ListNames(const PlacedArgs& args) {
  std::vector<std::string> names;
  for (const PlacedArg& arg : args) names.push_back(arg.name());
  return "(" + Join(names, ", ") + ")";
}

// Explains how the inputs, or the outputs, changed as a list.
class ArgListComparison {
 public:
  ArgListComparison(OpChange& change, Side side)
      : change_(change),
        side_(side),
        before_(ArgsThatStayed(change.before)),
        after_(ArgsThatStayed(change.after)),
        old_by_name_(IndexByName(before_)),
        new_by_name_(IndexByName(after_)) {}

  void Report() {
    const std::optional<Matches> by_slots = MatchBySlots(before_, after_, side_);
    const Matches matches = by_slots ? ExplainMatchingSlots(*by_slots) : ExplainByName();
    std::unordered_set<const PlacedArg*> matched;
    for (const ArgMatch& match : by_slots.value_or(matches))
      matched.insert({match.before, match.after});
    for (const ArgMatch& match : matches) {
      if (match.before->name() != match.after->name()) ReportRename(match);
      FindMatchedArgChanges(change_, match, side_);
    }
    for (const PlacedArg& arg : before_) {
      if (!matched.contains(&arg)) ReportRemoval(arg);
    }
    for (const PlacedArg& arg : after_) {
      if (!matched.contains(&arg)) ReportAddition(arg);
    }
  }

 private:
  bool is_input() const { return side_ == Side::kInput; }

  PlacedArgs ArgsThatStayed(const pb::OpDef& op) const {
    PlacedArgs args = PlaceArgs(change_, op, side_);
    std::erase_if(args, [&](const PlacedArg& arg) {
      return is_input() && change_.moved.contains(arg.name());
    });
    return args;
  }

  // Handles the case where the old and new slots match. Reports swapped and merged args, and
  // returns the remaining matches.
  Matches ExplainMatchingSlots(const Matches& by_slots) {
    Matches plain;
    const PlacedArg* first_swapped = nullptr;
    for (auto group = by_slots.begin(); group != by_slots.end();) {
      const PlacedArg* after = group->after;
      const auto group_end = std::find_if(
          group, by_slots.end(), [&](const ArgMatch& match) { return match.after != after; });
      const bool is_merge = group_end - group > 1;
      std::vector<std::string> old_names;
      for (; group != group_end; ++group) {
        const std::string& old_name = group->before->name();
        old_names.push_back("'" + old_name + "'");
        const bool is_swap =
            old_name != after->name() && (new_by_name_.contains(old_name) ||
                                          (!is_merge && old_by_name_.contains(after->name())));
        if (is_swap && first_swapped == nullptr) first_swapped = after;
        if (is_swap || is_merge) {
          FindRefChange(change_, *group, side_);
        } else {
          plain.push_back(*group);
        }
      }
      if (is_merge) {
        change_.Add(kInputsMerged, Breaks::kNone, after->name(),
                    fmt::format("{}s {} became the list '{}'", SideName(side_),
                                JoinWithAnd(old_names), DescribeArg(*after->def)),
                    ArgLocation(change_, *after, side_));
      }
    }
    if (first_swapped != nullptr) ReportReorder(*first_swapped, true);
    return plain;
  }

  // Handles the case where the slots differ. Matches args by name. An unmatched arg is treated as
  // renamed if a new arg of the same type is in its position.
  Matches ExplainByName() {
    Matches matches;
    std::vector<bool> is_taken(after_.size());
    std::size_t next = 0;
    for (const PlacedArg& arg : before_) {
      const auto namesake = new_by_name_.find(arg.name());
      const std::size_t index = namesake != new_by_name_.end()
                                    ? static_cast<std::size_t>(namesake->second - after_.data())
                                    : FindRenamed(arg, next);
      if (index == after_.size() || is_taken[index]) continue;
      is_taken[index] = true;
      matches.push_back({&arg, &after_[index]});
      next = index + 1;
    }
    Matches in_new_order = matches;
    std::ranges::sort(in_new_order, {}, &ArgMatch::after);
    const auto moved = std::ranges::mismatch(in_new_order, matches).in1;
    if (moved != in_new_order.end()) {
      const auto slots_of = [](const ArgMatch& match) { return match.before->slots; };
      const bool types_fit = std::ranges::equal(matches, in_new_order, {}, slots_of, slots_of);
      ReportReorder(*moved->after, is_input() && types_fit);
    }
    return matches;
  }

  // Looks at the first new arg at or after `from` that has a slot. Returns its index if it is `arg`
  // under a new name, and otherwise `after_.size()`.
  std::size_t FindRenamed(const PlacedArg& arg, std::size_t from) const {
    while (from < after_.size() && after_[from].slots.empty()) ++from;
    const bool is_renamed = from < after_.size() && after_[from].slots == arg.slots &&
                            !old_by_name_.contains(after_[from].name());
    return is_renamed ? from : after_.size();
  }

  void ReportReorder(const PlacedArg& first_moved, bool still_loads) {
    Finding& finding = change_.Add(
        is_input() ? kInputReordered : kOutputReordered, Breaks::kBoth, first_moved.name(),
        fmt::format("{}s {} became {}{}", SideName(side_), ListNames(before_), ListNames(after_),
                    still_loads ? "; old graphs load with their operands swapped" : ""),
        ArgLocation(change_, first_moved, side_));
    if (still_loads) finding.severity = Severity::kWarning;
  }

  void ReportRename(const ArgMatch& match) {
    change_.Add(is_input() ? kInputRenamed : kOutputRenamed,
                is_input() ? Breaks::kNone : Breaks::kBoth, match.after->name(),
                fmt::format("{} '{}' was renamed '{}'", SideName(side_), match.before->name(),
                            match.after->name()),
                ArgLocation(change_, *match.after, side_));
  }

  void ReportRemoval(const PlacedArg& arg) {
    change_.Add(is_input() ? kInputRemoved : kOutputRemoved, Breaks::kBoth, arg.name(),
                fmt::format("{} '{}' was removed", SideName(side_), DescribeArg(*arg.def)),
                change_.entry.location);
  }

  void ReportAddition(const PlacedArg& arg) {
    const bool is_optional = arg.slots.empty();
    Finding& finding =
        change_.Add(is_input() ? kInputAdded : kOutputAdded,
                    is_optional ? Breaks::kNone : Breaks::kBoth, arg.name(),
                    fmt::format("new {} '{}'{}", SideName(side_), DescribeArg(*arg.def),
                                is_optional ? ", empty by default" : ""),
                    ArgLocation(change_, arg, side_));
    if (is_optional) {
      finding.severity = Severity::kInfo;
      finding.fix = "Nothing.";
    }
  }

  OpChange& change_;
  Side side_;
  PlacedArgs before_, after_;
  ArgsByName old_by_name_, new_by_name_;
};

}  // namespace

void FindArgListChanges(OpChange& change, Side side) { ArgListComparison(change, side).Report(); }

}  // namespace opcompat
