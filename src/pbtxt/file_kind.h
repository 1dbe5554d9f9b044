#pragma once

#include <string_view>

#include "pbtxt/op_entry.h"

// Many kinds of TensorFlow file can be mistaken for an OpList. Each of these functions throws if it
// recognises another kind, and the error names that kind.
namespace opcompat {

void RefuseOtherTextKind(std::string_view text, std::string_view path);
void RefuseOtherBinaryKind(std::string_view bytes, std::string_view path);

// An api_def file has `op` blocks too, so it can be recognised only after parsing.
void RefuseApiDef(const OpEntry& entry);

// Throws if `text` looks like binary data. Call it after the text has failed to parse.
void RefuseBinaryAsText(std::string_view text, std::string_view path);

}  // namespace opcompat
