#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/values.pb.h"

// The numbers that have a fixed meaning in a TFLite file.
namespace opcompat {

inline constexpr unsigned kLiteSchemaVersion = 3;
inline constexpr int kLiteReshapeCode = 22, kLiteCustomCode = 32;
// A file stores this and every greater code as this one in the byte that old interpreters read.
inline constexpr int kLiteLastShortCode = 127;

struct LiteType {
  std::string_view name;
  pb::DataType dtype;
  // The size of an element, or 0 if that is not a fixed number of bytes.
  int bytes;
};

// Returns null for a number that is not known.
const LiteType* FindLiteType(int number);
std::optional<int> LiteTypeNamed(std::string_view name);
// "FLOAT32", or "type 25".
std::string LiteTypeName(int number);

}  // namespace opcompat
