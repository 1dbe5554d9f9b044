#include "dated_release.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "dated_op.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

VersionNumber NumberOf(const pb::ReleaseRecord& record) {
  return ParseVersion(record.facts().version()).value();
}

// Returns null if there is no such release, or it lacks the op.
const pb::OpDef* OpIn(const pb::ReleaseRecord* record, const std::string& name) {
  if (record == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(record->op(), name, {}, &pb::OpDef::name);
  return found != record->op().end() && found->name() == name ? &*found : nullptr;
}

// One dated release and its measured neighbours.
struct Gap {
  VersionNumber version;
  const pb::ReleaseRecord* earlier;
  // Null after the newest measured release.
  const pb::ReleaseRecord* later;
  Dates dates;
  // By GraphDef version, which rises with time. A tie goes to the later one.
  bool is_nearer_to_later = false;
};

// The signature is the later neighbour's, less what came after this release. If undoing every dated
// change does not give the earlier neighbour's, the rest changed at an unknown time, and is taken
// from the nearer neighbour.
pb::OpDef DeriveOp(const std::string& name, const PartStates& states, const Gap& gap,
                   pb::UnknownOpParts& unknown) {
  const pb::OpDef* earlier = OpIn(gap.earlier, name);
  const pb::OpDef* later = OpIn(gap.later, name);
  if (earlier == nullptr && later == nullptr) {
    unknown.set_signature(true);
    pb::OpDef only_name;
    only_name.set_name(name);
    return only_name;
  }
  if (earlier == nullptr || later == nullptr)
    return WithParts(later != nullptr ? *later : *earlier, states, {}, unknown);
  pb::UnknownOpParts ignored;
  const PartStates at_earlier = gap.dates.StatesAt(name, NumberOf(*gap.earlier));
  MarkDifferences(WithParts(*later, at_earlier, *earlier, ignored), *earlier, unknown);
  pb::OpDef from_later = WithParts(*later, states, *earlier, unknown);
  if (gap.is_nearer_to_later || unknown.ByteSizeLong() == 0) return from_later;
  return WithKnownPartsOf(from_later, WithParts(*earlier, states, *later, ignored), unknown);
}

void MarkUndated(const std::vector<TsvRow>& undated, const VersionNumber& version,
                 const std::string& op, pb::UnknownOpParts& unknown) {
  for (const TsvRow& row : undated) {
    if (row.at("op") != op || version < ParseVersion(row.at("first")) ||
        version > ParseVersion(row.at("last")))
      continue;
    const std::string& part = row.at("part");
    if (part == "signature") {
      unknown.set_signature(true);
    } else if (part == "details") {
      unknown.set_details(true);
    } else {
      unknown.add_attr(part.substr(part.find(' ') + 1));
    }
  }
}

void AddDerivedOps(const Gap& gap, const DateTables& tables, pb::ReleaseRecord& record) {
  std::set<std::string> names = gap.dates.ChangedOps();
  for (const pb::OpDef& op : gap.earlier->op()) names.insert(op.name());
  if (gap.later != nullptr) {
    for (const pb::OpDef& op : gap.later->op()) names.insert(op.name());
  }
  for (const std::string& name : names) {
    const PartStates states = gap.dates.StatesAt(name, gap.version);
    const auto dated = states.find({"op"});
    if (dated != states.end() && !dated->second) continue;
    pb::UnknownOpParts unknown;
    *record.add_op() = DeriveOp(name, states, gap, unknown);
    // Only one neighbour has the op, and no date says when it came or went.
    if (dated == states.end() && gap.later != nullptr &&
        (OpIn(gap.earlier, name) == nullptr || OpIn(gap.later, name) == nullptr))
      unknown.set_signature(true);
    MarkUndated(tables.undated, gap.version, name, unknown);
    if (unknown.ByteSizeLong() == 0) continue;
    const std::set<std::string> attrs(unknown.attr().begin(), unknown.attr().end());
    unknown.mutable_attr()->Assign(attrs.begin(), attrs.end());
    unknown.set_op(name);
    *record.mutable_facts()->add_unknown() = unknown;
  }
}

// Copies what a neighbour knows about the ops that the release has.
void InheritOpFacts(const pb::ReleaseFacts& neighbour, pb::ReleaseRecord& record) {
  pb::ReleaseFacts& facts = *record.mutable_facts();
  for (const auto& [op, successor] : neighbour.successor()) {
    if (OpIn(&record, op) != nullptr && OpIn(&record, successor) != nullptr)
      (*facts.mutable_successor())[op] = successor;
  }
  for (const std::string& op : neighbour.python_only_op()) {
    if (OpIn(&record, op) != nullptr && std::ranges::count(facts.python_only_op(), op) == 0)
      facts.add_python_only_op(op);
  }
}

}  // namespace

pb::ReleaseRecord DeriveRelease(const TsvRow& row, const DateTables& tables,
                                const std::vector<pb::ReleaseRecord>& measured) {
  const VersionNumber version = ParseVersion(row.at("version")).value();
  const auto next = std::ranges::upper_bound(measured, version, {}, NumberOf);
  if (next == measured.begin()) throw Error("no release before {} is measured", row.at("version"));
  const pb::ReleaseRecord* earlier = &*(next - 1);
  const pb::ReleaseRecord* later = next == measured.end() ? nullptr : &*next;
  Gap gap{version, earlier, later,
          Dates(tables.dates, NumberOf(*earlier),
                later == nullptr ? std::nullopt : std::optional(NumberOf(*later)))};

  pb::ReleaseRecord record;
  pb::ReleaseFacts& facts = *record.mutable_facts();
  facts.set_version(row.at("version"));
  facts.set_origin(pb::ReleaseFacts::DATED);
  if (const std::optional<int> known = ParseInteger<int>(row.at("graph_def_version")))
    facts.set_graph_def_version(*known);
  gap.is_nearer_to_later =
      later != nullptr && later->facts().graph_def_version() - facts.graph_def_version() <=
                              facts.graph_def_version() - earlier->facts().graph_def_version();
  facts.set_min_producer(earlier->facts().min_producer());
  facts.set_ignores_unknown_attrs(row.at("unknown_attr") == "ignored");
  for (const std::string_view op : Split(row.at("assumed_unchanged"), ','))
    facts.add_assumed_op(std::string(op));
  AddDerivedOps(gap, tables, record);
  InheritOpFacts(earlier->facts(), record);
  if (later != nullptr) InheritOpFacts(later->facts(), record);
  return record;
}

}  // namespace opcompat
