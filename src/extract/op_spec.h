#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extract/type_classes.h"
#include "proto/op_def.pb.h"
#include "registry/op_def.h"

// The little languages inside the strings of a REGISTER_OP.
namespace opcompat {

// "T: {half, numbertype} = DT_FLOAT", "N: int >= 2". Throws if TensorFlow would not parse it.
pb::AttrDef ParseAttrSpec(std::string_view spec, const TypeClasses& classes);

// "x: Ref(N * T)". Throws likewise. A name that is no dtype is taken for one of `attrs`.
pb::ArgDef ParseArgSpec(std::string_view spec, const AttrIndex& attrs,
                        const TypeClasses& classes = {});

// Spreads the text of a Doc() over the op. Gives the names that it describes and the op lacks.
std::vector<std::string> ApplyDoc(std::string_view text, pb::OpDef& op);

}  // namespace opcompat
