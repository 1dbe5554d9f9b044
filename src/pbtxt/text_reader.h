#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "base/limits.h"

namespace opcompat {

// The end of `bytes` that is text format: all but a byte-order mark and the marker that protobuf
// puts before debug output. It starts on line 1. Throws if the file is not usable text.
std::string_view TextFormatBody(std::string_view bytes, std::string_view path);

// Parses a body into `message`, keeping the enum values and fields that our schema lacks.
// Throws with the line and a caret.
void ParseText(std::string_view body, std::string_view path, google::protobuf::Message& message);

// The same for text with no foreign names, but quiet: false on any error.
bool TryParseText(std::string_view body, google::protobuf::Message& message,
                  int max_nesting = kMaxNesting);

}  // namespace opcompat
