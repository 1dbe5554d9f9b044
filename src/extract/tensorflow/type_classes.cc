#include "extract/tensorflow/type_classes.h"

#include <array>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "pbtxt/stand_ins.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// Each class, and an op whose attr T is declared as just that class.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kWitnesses{{
    {"numbertype", "ApplyGradientDescent"},
    {"numerictype", "ApplyGradientDescent"},
    {"realnumbertype", "Less"},
    {"realnumerictype", "Less"},
    {"quantizedtype", "QuantizeV2"},
}};

}  // namespace

TypeClasses TypeClassesOf(const Registry& release) {
  TypeClasses classes;
  for (const auto& [name, op] : kWitnesses) {
    const pb::AttrDef* attr = FindAttr(*release.Get(op).def, "T");
    if (attr == nullptr) throw Error("{} has no attr T in {}", op, release.label());
    classes.emplace(name, AllowedDtypes(*attr));
  }
  return classes;
}

void AddForkDtypes(const std::vector<std::string>& defines, TypeClasses& classes) {
  for (const std::string& define : defines) {
    if (!define.starts_with("DT_") || define.find('=') != std::string::npos ||
        DtypeFromName(define))
      continue;
    classes[define] = {static_cast<pb::DataType>(StandInFor(define))};
  }
}

}  // namespace opcompat
