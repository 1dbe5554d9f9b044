#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/families/rule_families.h"
#include "compat/flags.h"

namespace opcompat {

constexpr Rule kStatefulChanged{
    .id = "stateful-changed",
    .severity = Severity::kWarning,
    .why =
        "TensorFlow may fold, merge or prune the nodes of a stateless op, and refuses a "
        "stateful one in some places, such as a serialised dataset.",
    .example = "Foo loses 'is_stateful: true'",
    .fix = "Make sure that the flag tells the truth about every kernel of the op.",
};

constexpr Rule kFlagChanged{
    .id = "flag-changed",
    .severity = Severity::kInfo,
    .why =
        "These flags steer optimisation and checks, not loading. One that lets TensorFlow "
        "rearrange operands, or makes it refuse uninitialised inputs, is a warning.",
    .example = "Foo gains 'is_commutative: true'",
    .fix = "Make sure that the flag tells the truth about every kernel of the op.",
};

constexpr Rule kControlOutputChanged{
    .id = "control-output-changed",
    .severity = Severity::kWarning,
    .why = "Control outputs name the side effects that a caller can wait for.",
    .example = "'control_output: \"done\"' is deleted",
    .fix = "Keep the control outputs as they were.",
};

RuleList FlagRules() {
  static constexpr std::array kRules{&kStatefulChanged, &kFlagChanged, &kControlOutputChanged};
  return kRules;
}

namespace {

struct Flag {
  std::string_view name;
  bool (pb::OpDef::*value)() const;
  // The value that can change how an old graph runs, if there is one.
  std::optional<bool> risky_value;
};

constexpr std::array<Flag, 4> kFlags{{
    {"is_commutative", &pb::OpDef::is_commutative, true},
    {"is_aggregate", &pb::OpDef::is_aggregate, true},
    {"allows_uninitialized_input", &pb::OpDef::allows_uninitialized_input, false},
    {"is_distributed_communication", &pb::OpDef::is_distributed_communication, std::nullopt},
}};

}  // namespace

std::vector<std::string> FlagsOf(const pb::OpDef& op) {
  std::vector<std::string> names;
  if (op.is_stateful()) names.emplace_back("is_stateful");
  for (const Flag& flag : kFlags) {
    if ((op.*flag.value)()) names.emplace_back(flag.name);
  }
  return names;
}

void FindFlagChanges(OpChange& change) {
  const Location& location = change.entry.location;
  const bool is_stateful = change.after.is_stateful();
  if (change.before.is_stateful() != is_stateful) {
    // A build that treats the op as stateless may optimise away its side effects.
    change.Add(kStatefulChanged, is_stateful ? Breaks::kNewGraphs : Breaks::kOldGraphs, "",
               is_stateful ? "became stateful" : "is no longer stateful", location);
  }
  for (const Flag& flag : kFlags) {
    const bool value = (change.after.*flag.value)();
    if ((change.before.*flag.value)() == value) continue;
    Finding& finding = change.Add(kFlagChanged, Breaks::kNone, "",
                                  fmt::format("{} is now {}", flag.name, value), location);
    if (flag.risky_value == value) finding.severity = Severity::kWarning;
  }
  const auto& before = change.before.control_output();
  const auto& after = change.after.control_output();
  if (!std::equal(before.begin(), before.end(), after.begin(), after.end())) {
    change.Add(kControlOutputChanged, Breaks::kBoth, "", "the control outputs changed", location);
  }
}

}  // namespace opcompat
