#include "compat/three_way/merge_op.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "compat/arg_slots.h"
#include "compat/three_way/merge_attr.h"
#include "compat/three_way/merge_fields.h"
#include "compat/verdict.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"
#include "registry/validity.h"

namespace opcompat {
namespace {

using OpDefVersions = Versions<const pb::OpDef*>;
template <typename Part>
using PartList = google::protobuf::RepeatedPtrField<Part>;

std::string DescribePart(const pb::AttrDef* attr) {
  return attr != nullptr ? DescribeAttr(*attr) : "removed";
}
std::string DescribePart(const pb::ArgDef* arg) {
  return arg != nullptr ? DescribeArg(*arg) : "removed";
}

template <typename Part>
std::string DescribeParts(const PartList<Part>& parts) {
  std::vector<std::string> texts;
  for (const Part& part : parts) texts.push_back(DescribePart(&part));
  return Join(texts, ", ");
}

// Equal for parts that differ only in their descriptions, and empty for an absent one.
template <typename Part>
std::string SignatureOfPart(const Part* part) {
  if (part == nullptr) return "";
  Part bare = *part;
  bare.clear_description();
  return "part " + ComparableBytes(bare);
}

std::string MergePart(const Versions<const pb::AttrDef*>& versions, pb::AttrDef& merged) {
  return MergeAttr(versions, merged);
}

std::string MergePart(const Versions<const pb::ArgDef*>& versions, pb::ArgDef& merged) {
  const auto [base, ours, theirs] = versions;
  const auto types = MapVersions(
      versions, [](const pb::ArgDef* arg) { return arg != nullptr ? DescribeArgType(*arg) : ""; });
  const bool has_conflict =
      PickChanged(types) == nullptr ||
      !MergeFields({base != nullptr ? base : &pb::ArgDef::default_instance(), ours, theirs}, merged)
           .empty();
  return has_conflict ? "types" : "";
}

// Merges attrs or args by name. `noun` is "attr", "input" or "output".
template <typename Part>
PartList<Part> MergeParts(const Versions<const PartList<Part>*>& lists, std::string_view noun,
                          std::vector<Collision>& collisions) {
  std::map<std::string, Versions<const Part*>> by_name;
  for (const Part& part : *lists.base) by_name[part.name()].base = &part;
  for (const Part& part : *lists.ours) by_name[part.name()].ours = &part;
  for (const Part& part : *lists.theirs) by_name[part.name()].theirs = &part;
  std::map<std::string, Part> merged;
  for (const auto& [name, part] : by_name) {
    std::string message;
    if (part.ours != nullptr && part.theirs != nullptr) {
      if (const std::string difference = MergePart(part, merged[name]); !difference.empty()) {
        message = fmt::format("both sides {} {} '{}', with different {}",
                              part.base == nullptr ? "add" : "change", noun, name, difference);
      }
    } else if (const auto* changed = PickChanged(MapVersions(part, SignatureOfPart<Part>), part)) {
      if (*changed != nullptr) merged[name] = **changed;
    } else {
      message = fmt::format("one side removes {} '{}', and the other changes it", noun, name);
    }
    if (message.empty()) continue;
    collisions.push_back({name, message, DescribePart(part.ours), DescribePart(part.theirs)});
    if (part.ours != nullptr) merged[name] = *part.ours;
  }
  const NameVersions names = MapVersions(lists, [](const PartList<Part>* parts) {
    std::vector<std::string> list;
    for (const Part& part : *parts) list.push_back(part.name());
    return list;
  });
  std::set<std::string> kept;
  for (const auto& [name, part] : merged) kept.insert(name);
  PartList<Part> result;
  for (const std::string& name : MergeOrder(names, kept)) *result.Add() = merged.at(name);
  return result;
}

const ArgList& ArgsOfSide(const pb::OpDef& op, Side side) {
  return side == Side::kInput ? op.input_arg() : op.output_arg();
}

bool KeepsArgs(const pb::OpDef& before, const pb::OpDef& after, Side side) {
  const OpPair pair(before, after);
  return MatchBySlots(PlaceArgs(pair, before, side), PlaceArgs(pair, after, side), side)
      .has_value();
}

// Nodes refer to args by position, so lists that merge by name may still fit neither side. Where
// only one side breaks the base's list, the other side's nodes are lost to that change anyway.
bool DoArgsCollide(const OpDefVersions& versions, const pb::OpDef& merged, Side side) {
  const auto [base, ours, theirs] = versions;
  const auto lists = MapVersions(versions, [&](const pb::OpDef* op) {
    return op != nullptr ? DescribeParts(ArgsOfSide(*op, side)) : "absent";
  });
  if (PickChanged(lists) != nullptr) return false;
  const bool we_break = base != nullptr && !KeepsArgs(*base, *ours, side);
  const bool they_break = base != nullptr && !KeepsArgs(*base, *theirs, side);
  return (!KeepsArgs(*ours, merged, side) && (we_break || !they_break)) ||
         (!KeepsArgs(*theirs, merged, side) && (they_break || !we_break));
}

void MergeArgs(const OpDefVersions& versions, Side side, MergedOp& merged) {
  const bool is_input = side == Side::kInput;
  const auto lists = MapVersions(versions, [&](const pb::OpDef* op) {
    return &ArgsOfSide(op != nullptr ? *op : pb::OpDef::default_instance(), side);
  });
  const std::size_t known = merged.collisions.size();
  ArgList& args = is_input ? *merged.op.mutable_input_arg() : *merged.op.mutable_output_arg();
  args = MergeParts(lists, is_input ? "input" : "output", merged.collisions);
  if (merged.collisions.size() > known || !DoArgsCollide(versions, merged.op, side)) return;
  merged.collisions.push_back(
      {"",
       fmt::format("both sides change the {}, in different ways", is_input ? "inputs" : "outputs"),
       DescribeParts(*lists.ours), DescribeParts(*lists.theirs),
       is_input ? RuleArgs::kInputs : RuleArgs::kOutputs});
  args = *lists.ours;
}

// Merges all but the attrs and the args.
void MergeHead(const OpDefVersions& versions, MergedOp& merged) {
  const Versions<pb::OpDef> heads = MapVersions(versions, [](const pb::OpDef* op) {
    pb::OpDef head = op != nullptr ? *op : pb::OpDef();
    head.clear_attr();
    head.clear_input_arg();
    head.clear_output_arg();
    return head;
  });
  const pb::OpDef ours = WithoutDocs(heads.ours), theirs = WithoutDocs(heads.theirs);
  for (const std::string& field :
       MergeFields({&heads.base, &heads.ours, &heads.theirs}, merged.op)) {
    if (field == "deprecation" && ours.has_deprecation() && theirs.has_deprecation() &&
        ComparableBytes(ours.deprecation()) == ComparableBytes(theirs.deprecation())) {
      *merged.op.mutable_deprecation() =
          PickEither(heads.ours.deprecation(), heads.theirs.deprecation());
      continue;
    }
    const bool is_known = field == "deprecation" || field == "control_output";
    merged.collisions.push_back({"",
                                 fmt::format("both sides change {}, in different ways",
                                             is_known ? "its " + field : "a field of their own"),
                                 OneLineText(ours), OneLineText(theirs)});
  }
}

// Whether the args that both lists have by name stand in different orders. Their types may be
// equal, so that a node of one list loads with the other and computes something else.
bool AreArgsSwapped(const ArgList& left, const ArgList& right) {
  std::map<std::string_view, std::size_t> positions;
  for (const pb::ArgDef& arg : left) positions.emplace(arg.name(), positions.size());
  std::vector<std::size_t> order;
  for (const pb::ArgDef& arg : right) {
    if (positions.contains(arg.name())) order.push_back(positions.at(arg.name()));
  }
  return !std::ranges::is_sorted(order);
}

// Whether `wide` is `narrow` after compatible changes, as a backported op is to its original.
bool ExtendsOp(const pb::OpDef& wide, const pb::OpDef& narrow) {
  std::set<std::string_view> inputs;
  for (const pb::ArgDef& arg : wide.input_arg()) inputs.insert(arg.name());
  return AcceptsOldNodes(narrow, wide) && KeepsDefaults(narrow, wide) &&
         !AcceptsOldNodes(wide, narrow) &&
         std::all_of(narrow.input_arg().begin(), narrow.input_arg().end(),
                     [&](const pb::ArgDef& arg) { return inputs.contains(arg.name()); });
}

Findings InvalidPartsOf(const pb::OpDef& op) { return FindInvalidParts(MakeOpEntry(op, {})); }

MergedOp MergeEachPart(const OpDefVersions& versions) {
  MergedOp merged;
  MergeHead(versions, merged);
  const auto attrs = MapVersions(versions, [](const pb::OpDef* op) {
    return &(op != nullptr ? *op : pb::OpDef::default_instance()).attr();
  });
  *merged.op.mutable_attr() = MergeParts(attrs, "attr", merged.collisions);
  MergeArgs(versions, Side::kInput, merged);
  MergeArgs(versions, Side::kOutput, merged);
  if (!merged.collisions.empty()) return merged;
  const Findings invalid = InvalidPartsOf(merged.op);
  if (invalid.empty()) return merged;
  return {*versions.ours,
          {{"", "with the changes of both sides, the op is invalid: " + invalid.front().message,
            DescribeSignature(*versions.ours), DescribeSignature(*versions.theirs)}}};
}

}  // namespace

MergedOp MergeOp(const OpDefVersions& versions) {
  const auto [base, ours, theirs] = versions;
  const auto bytes = MapVersions(
      versions, [](const pb::OpDef* op) { return op != nullptr ? ComparableBytes(*op) : ""; });
  if (const auto* changed = PickChanged(bytes, versions)) return {**changed};
  if (base != nullptr) return MergeEachPart(versions);
  if (!AreArgsSwapped(ours->input_arg(), theirs->input_arg()) &&
      !AreArgsSwapped(ours->output_arg(), theirs->output_arg())) {
    if (ExtendsOp(*ours, *theirs)) return {*ours};
    if (ExtendsOp(*theirs, *ours)) return {*theirs};
    MergedOp merged = MergeEachPart(versions);
    if (merged.collisions.empty() && AcceptsOldNodes(*ours, merged.op) &&
        AcceptsOldNodes(*theirs, merged.op))
      return merged;
  }
  return {*ours,
          {{"", "both sides add this op, with signatures that do not fit together",
            DescribeSignature(*ours), DescribeSignature(*theirs)}}};
}

Collision RemovalCollision(const pb::OpDef* ours, const pb::OpDef* theirs) {
  return {"", "one side removes the op, and the other changes it",
          ours != nullptr ? DescribeSignature(*ours) : "removed",
          theirs != nullptr ? DescribeSignature(*theirs) : "removed"};
}

std::string DescribeSignature(const pb::OpDef& op) {
  return fmt::format("({}) -> ({}){}{}", DescribeParts(op.input_arg()),
                     DescribeParts(op.output_arg()), op.attr().empty() ? "" : "; ",
                     DescribeParts(op.attr()));
}

}  // namespace opcompat
