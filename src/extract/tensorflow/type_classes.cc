#include "extract/tensorflow/type_classes.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "pbtxt/stand_ins.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {

TypeClasses TypeClassesOf(const Release& release) {
  TypeClasses classes;
  for (const TypeClass& type_class : kTypeClasses) {
    if (type_class.witness.empty()) continue;
    const OpEntry* op = release.FindOp(type_class.witness);
    const pb::AttrDef* attr = op == nullptr ? nullptr : FindAttr(*op->def, "T");
    if (attr == nullptr) throw Error("{} has no attr T in {}", type_class.witness, release.label);
    classes.emplace(type_class.function, AllowedDtypes(*attr));
  }
  // No op shows the last two. TensorFlow's header leaves the wide unsigned types out of this one.
  std::vector<pb::DataType> ordered = classes.at("RealNumberTypes");
  std::erase(ordered, pb::DT_UINT32);
  std::erase(ordered, pb::DT_UINT64);
  std::ranges::copy(classes.at("QuantizedTypes"), std::back_inserter(ordered));
  std::ranges::sort(ordered);
  classes.emplace("RealAndQuantizedTypes", std::move(ordered));
  classes.emplace("AllTypes", AllDtypes());
  return classes;
}

pb::DataType DtypeOfEnumName(std::string_view name) {
  const std::optional<pb::DataType> known = DtypeFromName(name);
  return known ? *known : static_cast<pb::DataType>(StandInFor(name));
}

void AddForkDtype(std::string_view enum_name, BuildDtypes& dtypes) {
  if (!enum_name.starts_with("DT_") || DtypeFromName(enum_name)) return;
  dtypes.fork_names.emplace(Lowercase(enum_name.substr(3)), DtypeOfEnumName(enum_name));
}

}  // namespace opcompat
