#include "verify/selection.h"

#include <algorithm>
#include <set>
#include <string>

#include "registry/op_def.h"

namespace opcompat {
namespace {

// Without what cannot alter the result for a dtype that both sides allow.
pb::OpDef BehaviourOf(pb::OpDef op) {
  op.clear_deprecation();
  for (pb::AttrDef& attr : *op.mutable_attr()) {
    if (IsTypeAttr(attr)) attr.clear_allowed_values();
  }
  std::sort(op.mutable_attr()->begin(), op.mutable_attr()->end(),
            [](const pb::AttrDef& a, const pb::AttrDef& b) { return a.name() < b.name(); });
  return op;
}

}  // namespace

bool IsDtypeNew(const Registry& before, std::string_view op, std::string_view attr,
                pb::DataType dtype) {
  const OpEntry* entry = before.Find(op);
  const pb::AttrDef* earlier = entry != nullptr ? FindAttr(*entry->def, attr) : nullptr;
  return earlier == nullptr || std::ranges::count(AllowedDtypes(*earlier), dtype) == 0;
}

Selection ChangesSince(const Registry& before, const Registry& after) {
  std::set<std::string> changed, reshaped;
  for (const OpEntry& op : after.ops()) {
    const OpEntry* earlier = before.Find(op.name());
    if (earlier != nullptr && (earlier->def == op.def || SameSignature(*earlier->def, *op.def))) {
      continue;
    }
    changed.insert(op.name());
    if (earlier == nullptr || !SameSignature(BehaviourOf(*earlier->def), BehaviourOf(*op.def))) {
      reshaped.insert(op.name());
    }
  }
  return
      [&before, changed, reshaped](const OpEntry& op, const pb::AttrDef* attr, pb::DataType dtype) {
        if (!changed.contains(op.name())) return false;
        return reshaped.contains(op.name()) ||
               (attr != nullptr && IsDtypeNew(before, op.name(), attr->name(), dtype));
      };
}

}  // namespace opcompat
