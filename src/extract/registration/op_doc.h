#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proto/op_def.pb.h"

namespace opcompat {

// Distributes the text of a Doc() call to the summary and description fields of `op`. Returns the
// names that the text documents but the op does not have.
std::vector<std::string> ApplyDoc(std::string_view text, pb::OpDef& op);

}  // namespace opcompat
