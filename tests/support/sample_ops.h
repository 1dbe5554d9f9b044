#pragma once

#include <string>

#include "pbtxt/text_writer.h"
#include "support/files.h"

namespace opcompat {

// `op { ... }` in TensorFlow's layout, with a type attr T that allows `dtypes` ("DT_HALF,
// DT_FLOAT").
inline std::string SampleOp(const std::string& name,
                            const std::string& dtypes = "DT_HALF, DT_FLOAT",
                            const std::string& more_fields = "") {
  pb::OpList list;
  *list.add_op() = ParseOp("name: '" + name + "' input_arg { name: 'x' type_attr: 'T' }" +
                           "attr { name: 'T' type: 'type' allowed_values { list { type: [" +
                           dtypes + "] } } }" + more_fields);
  return ToText(list);
}

}  // namespace opcompat
