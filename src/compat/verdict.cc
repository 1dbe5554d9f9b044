#include "compat/verdict.h"

#include <algorithm>

#include "compat/arg_slots.h"
#include "compat/list_change.h"
#include "registry/attr_value.h"

namespace opcompat {
namespace {

bool AttrsAreCompatible(const OpPair& pair) {
  const auto still_takes_its_values = [&](const pb::AttrDef& before) {
    const pb::AttrDef* after = pair.new_attrs.Find(before.name());
    return after == &before ||
           (after != nullptr && after->type() == before.type() &&
            !NarrowsAllowedValues(before, *after) && !RaisesMinimum(before, *after));
  };
  const auto has_a_value = [&](const pb::AttrDef& after) {
    return after.has_default_value() || pair.old_attrs.Find(after.name()) != nullptr;
  };
  return std::all_of(pair.before.attr().begin(), pair.before.attr().end(),
                     still_takes_its_values) &&
         std::all_of(pair.after.attr().begin(), pair.after.attr().end(), has_a_value);
}

bool ArgsAreCompatible(const OpPair& pair, Side side) {
  // Args of equal text are one object, and most history entries differ only in their attrs.
  const auto addresses = [&](const pb::OpDef& op) {
    const ArgList& args = side == Side::kInput ? op.input_arg() : op.output_arg();
    return std::span(args.data(), args.size());
  };
  if (std::ranges::equal(addresses(pair.before), addresses(pair.after))) return true;
  const PlacedArgs before = PlaceArgs(pair, pair.before, side);
  const PlacedArgs after = PlaceArgs(pair, pair.after, side);
  const auto matches = MatchBySlots(before, after, side);
  return matches && std::ranges::none_of(
                        *matches, [&](const ArgMatch& match) { return BreaksRef(match, side); });
}

}  // namespace

bool NarrowsAllowedValues(const pb::AttrDef& before, const pb::AttrDef& after) {
  if (!after.has_allowed_values()) return false;
  const auto& old_list = before.allowed_values().list();
  const auto& new_list = after.allowed_values().list();
  return !before.has_allowed_values() || !IsSubset(old_list.type(), new_list.type()) ||
         !IsSubset(old_list.s(), new_list.s());
}

bool RaisesMinimum(const pb::AttrDef& before, const pb::AttrDef& after) {
  return after.has_minimum() && (!before.has_minimum() || after.minimum() > before.minimum());
}

bool AcceptsOldNodes(const pb::OpDef& before, const pb::OpDef& after) {
  const OpPair pair(before, after);
  return AttrsAreCompatible(pair) && ArgsAreCompatible(pair, Side::kInput) &&
         ArgsAreCompatible(pair, Side::kOutput);
}

bool KeepsDefaults(const pb::OpDef& before, const pb::OpDef& after) {
  const AttrIndex new_attrs(after);
  return std::all_of(before.attr().begin(), before.attr().end(), [&](const pb::AttrDef& old_attr) {
    const pb::AttrDef* new_attr = new_attrs.Find(old_attr.name());
    return new_attr == nullptr || !old_attr.has_default_value() ||
           (new_attr->has_default_value() &&
            AttrValuesEqual(old_attr.default_value(), new_attr->default_value()));
  });
}

std::vector<const pb::AttrDef*> LateAttrsWithoutDefault(const pb::OpDef& first,
                                                        const pb::OpDef& last) {
  const AttrIndex first_attrs(first);
  std::vector<const pb::AttrDef*> late;
  for (const pb::AttrDef& attr : last.attr()) {
    if (!attr.has_default_value() && first_attrs.Find(attr.name()) == nullptr)
      late.push_back(&attr);
  }
  return late;
}

bool IsCompatibleWithHistory(std::span<const OpEntry> entries, const pb::OpDef& op) {
  if (entries.empty() || SameSignature(*entries.back().def, op)) return true;
  return std::ranges::all_of(
             entries, [&](const OpEntry& entry) { return AcceptsOldNodes(*entry.def, op); }) &&
         KeepsDefaults(*entries.back().def, op) &&
         LateAttrsWithoutDefault(*entries.front().def, *entries.back().def).empty();
}

}  // namespace opcompat
