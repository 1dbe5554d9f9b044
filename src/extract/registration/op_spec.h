#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extract/tensorflow/type_classes.h"
#include "proto/op_def.pb.h"
#include "registry/op_def.h"

// Parsers for the strings that REGISTER_OP takes in Attr(), Input(), Output() and Doc().
namespace opcompat {

// Parses an attr spec such as "T: {half, numbertype} = DT_FLOAT" or "N: int >= 2". Throws if
// TensorFlow would not parse it.
pb::AttrDef ParseAttrSpec(std::string_view spec, const TypeClasses& classes);

// Parses an arg spec such as "x: Ref(N * T)". A type name that is not a dtype is treated as the
// name of an attr. Throws if TensorFlow would not parse the spec.
pb::ArgDef ParseArgSpec(std::string_view spec, const AttrIndex& attrs,
                        const TypeClasses& classes = {});

// Distributes the text of a Doc() call to the summary and description fields of `op`. Returns the
// names that the text documents but the op does not have.
std::vector<std::string> ApplyDoc(std::string_view text, pb::OpDef& op);

}  // namespace opcompat
