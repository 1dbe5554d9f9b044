#include "model/producer.h"

#include <algorithm>
#include <vector>

#include "registry/attr_value.h"
#include "registry/op_def.h"

namespace opcompat {

const pb::OpDef* Producer::DeclaredOp(const std::string& op) const {
  const OpEntry* entry = graph_.own_ops.Find(op);
  if (entry == nullptr && named_ != nullptr) entry = named_->FindOp(op);
  return entry == nullptr ? nullptr : entry->def.get();
}

std::vector<const Release*> Producer::NearestReleases() const {
  std::vector<const Release*> nearest;
  for (const Release& release : targets_.releases()) nearest.push_back(&release);
  const auto older = std::stable_partition(nearest.begin(), nearest.end(), [&](const Release* one) {
    return one->graph_def_version >= graph_.versions.producer();
  });
  std::reverse(older, nearest.end());
  return nearest;
}

const pb::OpDef* Producer::LikelyOp(const std::string& op) const {
  if (const pb::OpDef* declared = DeclaredOp(op)) return declared;
  for (const Release* release : NearestReleases()) {
    if (const OpEntry* entry = release->FindOp(op)) return entry->def.get();
  }
  return nullptr;
}

const pb::AttrDef* Producer::DeclaredAttr(const std::string& op, const std::string& attr) {
  const pb::OpDef* declared = DeclaredOp(op);
  return declared == nullptr ? nullptr : finder_.Find(*declared, attr);
}

const pb::AttrDef* Producer::FindAttrDef(const std::string& op, const std::string& attr) {
  if (const pb::AttrDef* declared = DeclaredAttr(op, attr)) return declared;
  for (const Release* release : NearestReleases()) {
    const OpEntry* entry = release->FindOp(op);
    if (entry == nullptr) continue;
    if (const pb::AttrDef* found = FindAttr(*entry->def, attr)) return found;
  }
  return nullptr;
}

const pb::AttrValue* Producer::DefaultOf(const std::string& op, const std::string& attr) {
  const auto [slot, is_new] = attrs_.try_emplace({op, attr});
  if (is_new) slot->second = FindAttrDef(op, attr);
  const pb::AttrDef* def = slot->second;
  return def != nullptr && def->has_default_value() ? &def->default_value() : nullptr;
}

bool Producer::IsDefault(const std::string& op, const pb::AttrEntry& attr) {
  const pb::AttrValue* value = DefaultOf(op, attr.key());
  return value != nullptr && IsAtDefault(attr.value(), *value);
}

bool IsAtDefault(const pb::AttrValue& value, const pb::AttrValue& default_value) {
  if (value.value_case() != pb::AttrValue::VALUE_NOT_SET) {
    return AttrValuesEqual(default_value, value);
  }
  return default_value.has_list() && default_value.list().ByteSizeLong() == 0;
}

}  // namespace opcompat
