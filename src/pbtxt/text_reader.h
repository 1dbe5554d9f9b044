#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "base/limits.h"

namespace opcompat {

// Throws, with the line, if git has left a conflict in the text.
void RefuseConflictMarkers(std::string_view text, std::string_view path);

// Returns `bytes` without a leading byte-order mark or the marker that protobuf puts before debug
// output. Line numbers are unaffected. Throws if the file is not usable text.
std::string_view TextFormatBody(std::string_view bytes, std::string_view path);

// Parses the result of TextFormatBody into `message`, preserving enum values and fields that our
// schema lacks. On a syntax error, throws an error that shows the line and a caret.
void ParseText(std::string_view body, std::string_view path, google::protobuf::Message& message);

// Like ParseText, but returns false instead of throwing, and fails on names that our schema lacks.
bool TryParseText(std::string_view body, google::protobuf::Message& message,
                  int max_nesting = kMaxNesting);

}  // namespace opcompat
