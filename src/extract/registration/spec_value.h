#pragma once

#include <string>
#include <string_view>

#include "extract/tensorflow/type_classes.h"

// TensorFlow's op builder does not read values with protobuf's text parser, but with one of its
// own. That one refuses `0.5f`, `0x10` and `t`, takes `+1`, and reads `010` as ten.
namespace opcompat {

// Parses the default in an attr's spec, such as 3, 'SAME', [DT_FLOAT] or { unknown_rank: true }.
// Throws if TensorFlow would refuse it.
pb::AttrValue ParseSpecValue(std::string_view text, std::string_view element_type, bool is_list,
                             const BuildDtypes& dtypes);

}  // namespace opcompat
