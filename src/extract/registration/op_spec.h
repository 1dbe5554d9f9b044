#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extract/tensorflow/type_classes.h"
#include "proto/op_def.pb.h"
#include "registry/op_def.h"

// Parsers for the strings that REGISTER_OP takes in Attr(), Input() and Output().
namespace opcompat {

struct AttrSpec {
  pb::AttrDef def{};
  // The classes that it names, each by its function, such as NumberTypes.
  std::vector<std::string> type_classes{};
  // The names in its braces that the build is known to lack. They are left out of `def`.
  std::vector<std::string> missing_dtypes{};
};

// Parses an attr spec such as "T: {half, numbertype} = DT_FLOAT" or "N: int >= 2". Throws if
// TensorFlow would not parse it.
AttrSpec ParseAttrSpec(std::string_view text, const BuildDtypes& dtypes);

// Parses an arg spec such as "x: Ref(N * T)". A type name that is not a dtype is treated as the
// name of an attr. Throws if TensorFlow would not parse the spec.
pb::ArgDef ParseArgSpec(std::string_view spec, const AttrIndex& attrs,
                        const BuildDtypes& dtypes = {});

}  // namespace opcompat
