#include "compat/three_way/merge_attr.h"

#include "compat/three_way/merge_fields.h"
#include "compat/verdict.h"
#include "pbtxt/text_writer.h"
#include "registry/attr_value.h"

namespace opcompat {
namespace {

using AttrVersions = Versions<const pb::AttrDef*>;

// Returns false if the minimums cannot be merged.
bool MergeMinimum(const AttrVersions& versions, pb::AttrDef& merged) {
  const auto [base, ours, theirs] = versions;
  const pb::AttrDef* chosen = RaisesMinimum(*ours, *theirs) ? ours : theirs;
  if (base != nullptr) {
    const auto minimums = MapVersions(versions, [](const pb::AttrDef* attr) {
      return std::pair(attr->has_minimum(), attr->minimum());
    });
    if (const auto* changed = PickChanged(minimums, versions)) {
      chosen = *changed;
    } else if (RaisesMinimum(*base, *ours) || RaisesMinimum(*base, *theirs)) {
      return false;
    }
  }
  merged.set_has_minimum(chosen->has_minimum());
  merged.set_minimum(chosen->has_minimum() ? chosen->minimum() : 0);
  return true;
}

// Each allowed value as the bytes of a list that has only that value. For an attr that is neither
// a type nor a string, the whole list is one item.
std::vector<std::string> AllowedValuesAsItems(const pb::AttrDef* attr) {
  if (attr == nullptr) return {};
  std::vector<std::string> items;
  pb::AttrValue::ListValue rest = attr->allowed_values().list();
  for (const int dtype : rest.type()) {
    pb::AttrValue::ListValue item;
    item.add_type(static_cast<pb::DataType>(dtype));
    items.push_back(ComparableBytes(item));
  }
  for (const std::string& text : rest.s()) {
    pb::AttrValue::ListValue item;
    item.add_s(text);
    items.push_back(ComparableBytes(item));
  }
  rest.clear_type();
  rest.clear_s();
  if (rest.ByteSizeLong() > 0) items.push_back(ComparableBytes(rest));
  return items;
}

// Returns false if the allowed values cannot be merged.
bool MergeAllowedValues(const AttrVersions& versions, pb::AttrDef& merged) {
  const auto [base, ours, theirs] = versions;
  const auto keys = MapVersions(versions, [](const pb::AttrDef* attr) -> std::string {
    if (attr == nullptr) return "absent";
    return attr->has_allowed_values() ? "list " + ComparableBytes(attr->allowed_values()) : "any";
  });
  merged.clear_allowed_values();
  if (const auto* changed = PickChanged(keys, versions)) {
    if ((*changed)->has_allowed_values())
      *merged.mutable_allowed_values() = (*changed)->allowed_values();
    return true;
  }
  if (!ours->has_allowed_values() || !theirs->has_allowed_values()) {
    return base == nullptr ||
           (!NarrowsAllowedValues(*base, *ours) && !NarrowsAllowedValues(*base, *theirs));
  }
  if (base != nullptr && !base->has_allowed_values()) return false;
  const std::vector<std::string> items = MergeItems(MapVersions(versions, AllowedValuesAsItems));
  for (const std::string& item : items) {
    if (!merged.mutable_allowed_values()->mutable_list()->MergeFromString(item)) return false;
  }
  return !items.empty();
}

bool IsSameAttr(pb::AttrDef one, pb::AttrDef other) {
  one.clear_description();
  other.clear_description();
  return ComparableBytes(one) == ComparableBytes(other);
}

}  // namespace

std::string MergeAttr(const AttrVersions& versions, pb::AttrDef& merged) {
  const auto [base, ours, theirs] = versions;
  // A change that was made for one type says nothing about another.
  if (ours->type() != theirs->type() &&
      (base == nullptr || (!IsSameAttr(*base, *ours) && !IsSameAttr(*base, *theirs))))
    return "types";
  for (const std::string& field : MergeFields(
           {base != nullptr ? base : &pb::AttrDef::default_instance(), ours, theirs}, merged)) {
    if (field == "default_value") {
      if (!ours->has_default_value() || !theirs->has_default_value() ||
          !AttrValuesEqual(ours->default_value(), theirs->default_value()))
        return "defaults";
      *merged.mutable_default_value() = PickEither(ours->default_value(), theirs->default_value());
    } else if (field != "minimum" && field != "allowed_values") {
      return "fields of their own";
    }
  }
  if (!MergeMinimum(versions, merged)) return "minimums";
  return MergeAllowedValues(versions, merged) ? "" : "allowed values";
}

}  // namespace opcompat
