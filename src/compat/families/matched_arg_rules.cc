#include <fmt/format.h>

#include <array>

#include "compat/families/rule_families.h"
#include "pbtxt/text_writer.h"

namespace opcompat {

constexpr Rule kInputTypeChanged{
    .id = "input-type-changed",
    .severity = Severity::kError,
    .why =
        "Old nodes feed a tensor of the old type, or the old number of them, so they no "
        "longer load.",
    .example = "Input 'size: int32' becomes 'size: int64'",
    .fix = "Give the input a new type attr whose default is the old type.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kInputs,
};

constexpr Rule kOutputTypeChanged{
    .id = "output-type-changed",
    .severity = Severity::kError,
    .why = "The nodes that read the output expect the old type, so old graphs no longer load.",
    .example = "Output 'count: int32' becomes 'count: int64'",
    .fix = "Give the output a new type attr whose default is the old type.",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

constexpr Rule kArgGeneralized{
    .id = "arg-generalized",
    .severity = Severity::kInfo,
    .why = "The new attrs' defaults give the old type and length, so old nodes still fit.",
    .example =
        "'x: float' becomes 'x: T' with 'T: type = float', or 'x: N * float' with 'N: int = "
        "1'",
    .fix = "Nothing.",
};

constexpr Rule kInputRefChanged{
    .id = "input-ref-changed",
    .severity = Severity::kError,
    .why =
        "An input that becomes a ref refuses the plain tensors of old graphs. One that stops "
        "being a ref is only an info.",
    .example = "Input 'x: T' becomes 'x: Ref(T)'",
    .fix = "Keep the input as it was, or add a successor op (FooV2).",
    .changelog = kChangedSignature,
    .args = RuleArgs::kInputs,
};

constexpr Rule kOutputRefChanged{
    .id = "output-ref-changed",
    .severity = Severity::kError,
    .why =
        "An output that stops being a ref can no longer feed the ref inputs of old graphs. "
        "One that becomes a ref is only an info.",
    .example = "Output 'y: Ref(T)' becomes 'y: T'",
    .fix = "Keep the output as it was, or add a successor op (FooV2).",
    .changelog = kChangedSignature,
    .args = RuleArgs::kOutputs,
};

constexpr Rule kFullTypeChanged{
    .id = "full-type-changed",
    .severity = Severity::kInfo,
    .why =
        "Full types and handle data guide type inference and placement; they do not decide "
        "whether a node loads.",
    .example = "Output 'handle' gains the full type TFT_DATASET",
    .fix = "Nothing.",
};

RuleList MatchedArgRules() {
  static constexpr std::array kRules{&kInputTypeChanged, &kOutputTypeChanged, &kArgGeneralized,
                                     &kInputRefChanged,  &kOutputRefChanged,  &kFullTypeChanged};
  return kRules;
}

std::string_view SideName(Side side) { return side == Side::kInput ? "input" : "output"; }

Location ArgLocation(const OpChange& change, const PlacedArg& arg, Side side) {
  return side == Side::kInput ? change.entry.InputLocation(arg.index)
                              : change.entry.OutputLocation(arg.index);
}

namespace {

Finding& AddForArg(OpChange& change, const PlacedArg& arg, Side side, const Rule& rule,
                   Breaks breaks, std::string_view what) {
  return change.Add(rule, breaks, arg.name(),
                    fmt::format("{} '{}' {}", SideName(side), arg.name(), what),
                    ArgLocation(change, arg, side));
}

bool SpellsSameType(const pb::ArgDef& a, const pb::ArgDef& b) {
  return a.type() == b.type() && a.type_attr() == b.type_attr() &&
         a.number_attr() == b.number_attr() && a.type_list_attr() == b.type_list_attr();
}

std::string InferenceHints(const pb::ArgDef& arg) {
  pb::ArgDef hints;
  *hints.mutable_handle_data() = arg.handle_data();
  if (arg.has_experimental_full_type()) {
    *hints.mutable_experimental_full_type() = arg.experimental_full_type();
  }
  return ComparableBytes(hints);
}

}  // namespace

void FindRefChange(OpChange& change, const ArgMatch& match, Side side) {
  const bool is_ref = match.after->def->is_ref();
  if (match.before->def->is_ref() == is_ref) return;
  const bool breaks = BreaksRef(match, side);
  Finding& finding = AddForArg(change, *match.after, side,
                               side == Side::kInput ? kInputRefChanged : kOutputRefChanged,
                               breaks ? Breaks::kOldGraphs : Breaks::kNewGraphs,
                               is_ref ? "became a ref" : "is no longer a ref");
  if (!breaks) {
    finding.severity = Severity::kInfo;
    finding.fix = "Nothing.";
  }
}

void FindMatchedArgChanges(OpChange& change, const ArgMatch& match, Side side) {
  const pb::ArgDef& before = *match.before->def;
  const pb::ArgDef& after = *match.after->def;
  if (&before == &after) return;
  if (!SpellsSameType(before, after)) {
    const std::string what =
        fmt::format("changed from {} to {}", DescribeArgType(before), DescribeArgType(after));
    if (match.before->slots == match.after->slots) {
      AddForArg(change, *match.after, side, kArgGeneralized, Breaks::kNone, what);
    } else {
      AddForArg(change, *match.after, side,
                side == Side::kInput ? kInputTypeChanged : kOutputTypeChanged, Breaks::kBoth, what);
    }
  }
  FindRefChange(change, match, side);
  if (InferenceHints(before) != InferenceHints(after)) {
    AddForArg(change, *match.after, side, kFullTypeChanged, Breaks::kNone,
              "has another full type or other handle data");
  }
}

}  // namespace opcompat
