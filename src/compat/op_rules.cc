#include "compat/op_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "base/text.h"
#include "compat/families/rule_families.h"
#include "compat/rules.h"
#include "compat/unknown_parts.h"
#include "pbtxt/text_writer.h"
#include "registry/successor.h"
#include "registry/validity.h"

namespace opcompat {

constexpr Rule kOpAdded{
    .id = "op-added",
    .severity = Severity::kInfo,
    .why = "Old graphs are unaffected. A graph that uses the op does not load on old builds.",
    .example = "A new op Foo",
    .fix = "Run 'opcompat update' to record it.",
    .changelog = {.topic = ChangelogTopic::kNewOps},
};

constexpr Rule kOpSucceeded{
    .id = "op-succeeded",
    .severity = Severity::kInfo,
    .why =
        "A new op takes over from an old one, which is the safe way to change a signature. A "
        "graph that uses it does not load on old builds.",
    .example = "A new op FooV2 takes Foo's attr 'k' as an input",
    .fix = "Keep the old op, and run 'opcompat update' to record the new one.",
    .changelog = {.topic = ChangelogTopic::kNewOps},
};

constexpr Rule kOpRemoved{
    .id = "op-removed",
    .severity = Severity::kError,
    .why = "Old graphs that use the op no longer load.",
    .example = "Foo is deleted or renamed",
    .fix = "Keep the op under its old name, and deprecate it instead.",
    .changelog = {.heading = "Removed ops",
                  .advice = "Replace the op, and export the graph again."},
};

constexpr Rule kOpDuplicated{
    .id = "op-duplicated",
    .severity = Severity::kError,
    .why = "TensorFlow refuses to register an op twice. Only the first definition was checked.",
    .example = "Two ops are called Foo",
    .fix = "Delete or rename one of them.",
    .changelog =
        {.heading = "Ops defined twice",
         .advice = "TensorFlow refuses to register an op twice: one definition must be removed."},
};

constexpr Rule kOpChanged{
    .id = "op-changed",
    .severity = Severity::kWarning,
    .why =
        "The definition differs in a way that TensorFlow does not judge and no other rule "
        "names.",
    .example = "The allowed values of an int attr change",
    .fix = "Judge the change yourself.",
};

RuleList OpRules() {
  static constexpr std::array kRules{&kOpAdded,      &kOpSucceeded, &kOpRemoved,
                                     &kOpDuplicated, &kOpChanged,   &kInvalidOp};
  return kRules;
}

std::string DescribeMoves(const pb::OpDef& predecessor, const pb::OpDef& op) {
  std::vector<std::string> moves;
  const auto mention = [&](std::vector<std::string> names, std::string_view from,
                           std::string_view to) {
    if (names.empty()) return;
    for (std::string& name : names) name = fmt::format("'{}'", name);
    moves.push_back(names.size() == 1
                        ? fmt::format("{} {} became an {}", from, names[0], to)
                        : fmt::format("{}s {} became {}s", from, JoinWithAnd(names), to));
  };
  mention(AttrsMovedToInputs(predecessor, op), "attr", "input");
  mention(AttrsMovedToInputs(op, predecessor), "input", "attr");
  return Join(moves, "; ");
}

namespace {

std::string DescribeSuccession(const pb::OpDef& predecessor, const pb::OpDef& op) {
  const std::string moves = DescribeMoves(predecessor, op);
  return "new op, the successor of " + predecessor.name() + (moves.empty() ? "" : "; " + moves);
}

// Finds the op that a new op replaces. It may be a current op or a removed one.
class Predecessors {
 public:
  Predecessors(const std::vector<const OpEntry*>& added, const std::vector<const OpEntry*>& removed,
               const Registry& after)
      : added_(added.begin(), added.end()), after_(after), removed_("", Copy(removed)) {
    for (const OpEntry& op : after.ops()) {
      if (!op.def->has_deprecation() || added_.contains(&op)) continue;
      if (const OpEntry* successor = FindNamedSuccessor(op, after)) named_.emplace(successor, &op);
    }
    // Visit ops in increasing version order, so that each op's predecessor is classified before it.
    for (const auto& [name, position] : after.versions()) {
      const OpEntry& op = after.ops()[position];
      const OpEntry* older = added_.contains(&op) ? FindPredecessor(op.name(), after) : nullptr;
      if (older != nullptr && (!added_.contains(older) || followers_.contains(older)))
        followers_.insert(&op);
    }
  }

  // Returns the predecessor of `op`, or null. If Foo and FooV2 are both new, Foo does not count as
  // a predecessor, since no existing graph can use it.
  const OpEntry* Of(const OpEntry& op) const {
    if (followers_.contains(&op)) return FindPredecessor(op.name(), after_);
    if (const OpEntry* gone = FindPredecessor(op.name(), removed_)) return gone;
    const auto named = named_.find(&op);
    return named == named_.end() ? nullptr : named->second;
  }

 private:
  static std::vector<OpEntry> Copy(const std::vector<const OpEntry*>& ops) {
    std::vector<OpEntry> copies;
    copies.reserve(ops.size());
    for (const OpEntry* op : ops) copies.push_back(*op);
    return copies;
  }

  std::unordered_set<const OpEntry*> added_;
  // The added ops that have an earlier version (Foo for FooV2 or FooV3) that is not new.
  std::unordered_set<const OpEntry*> followers_;
  const Registry& after_;
  Registry removed_;
  std::map<const OpEntry*, const OpEntry*> named_;
};

// Returns a key that is equal for ops that differ only in their name and documentation.
std::string RenameKey(const pb::OpDef& op) {
  pb::OpDef nameless = WithoutDocs(op);
  nameless.clear_name();
  return ComparableBytes(nameless);
}

}  // namespace

Findings ReportAddedAndRemoved(const std::vector<const OpEntry*>& added,
                               const std::vector<const OpEntry*>& removed, const Registry& after) {
  Findings findings;
  // The value is null if several new ops have the same signature.
  std::map<std::string, const OpEntry*> added_by_signature;
  if (!added.empty()) {
    const Predecessors predecessors(added, removed, after);
    for (const OpEntry* op : added) {
      const OpEntry* predecessor = IsKnownOnlyByName(*op) ? nullptr : predecessors.Of(*op);
      findings.push_back(MakeChange(
          predecessor == nullptr ? kOpAdded : kOpSucceeded, Breaks::kNewGraphs, op->name(), "",
          predecessor == nullptr ? "new op" : DescribeSuccession(*predecessor->def, *op->def),
          op->location));
      if (predecessor != nullptr) findings.back().values = {predecessor->name()};
      if (removed.empty() || IsKnownOnlyByName(*op)) continue;
      const auto [slot, is_first] = added_by_signature.emplace(RenameKey(*op->def), op);
      if (!is_first) slot->second = nullptr;
    }
  }
  for (const OpEntry* op : removed) {
    findings.push_back(MakeChange(kOpRemoved, Breaks::kOldGraphs, op->name(), "",
                                  "the op was removed", op->location));
    if (const OpEntry* twin = added_by_signature[RenameKey(*op->def)]) {
      findings.back().fix =
          fmt::format("If {} is this op renamed, register it under both names.", twin->name());
    }
  }
  return findings;
}

Finding ReportDuplicate(const OpEntry& duplicate, const Registry& registry) {
  Finding finding = MakeChange(kOpDuplicated, Breaks::kBoth, duplicate.name(), "",
                               "the op is defined more than once", duplicate.location);
  finding.fix = fmt::format("Delete or rename this one, or the one at {}.",
                            ToString(registry.Get(duplicate.name()).location));
  return finding;
}

Finding ReportOtherChange(const OpEntry& before, const OpEntry& after) {
  const std::string old_text = OneLineText(WithoutDocs(*before.def));
  const std::string new_text = OneLineText(WithoutDocs(*after.def));
  const std::size_t differs_at = std::ranges::mismatch(old_text, new_text).in1 - old_text.begin();
  const std::size_t from = differs_at - std::min<std::size_t>(differs_at, 20);
  return MakeChange(kOpChanged, Breaks::kBoth, after.name(), "",
                    fmt::format("'...{}' became '...{}'", Abbreviate(old_text.substr(from), 60),
                                Abbreviate(new_text.substr(from), 60)),
                    after.location);
}

}  // namespace opcompat
