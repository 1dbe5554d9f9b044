#pragma once

#include <string_view>

#include "pbtxt/op_entry.h"

// TensorFlow has many files that look like an OpList. Each of these throws, saying what the file
// is instead, if it can tell.
namespace opcompat {

void RefuseOtherTextKind(std::string_view text, std::string_view path);
void RefuseOtherBinaryKind(std::string_view bytes, std::string_view path);

// An api_def file has `op` blocks too, so it shows only once it is parsed.
void RefuseApiDef(const OpEntry& entry);

// For text that does not parse: throws if it looks binary.
void RefuseBinaryAsText(std::string_view text, std::string_view path);

}  // namespace opcompat
