#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <vector>

namespace opcompat {

// A field that our schema lacks.
struct UnknownField {
  // The fields that lead to it, joined by dots: "default_value.list.fork_value".
  std::string path{};
  // The field with its value, on one line.
  std::string text{};
  // True if the field came from a binary file, so that it has a number but no name.
  bool is_numbered = false;

  auto operator<=>(const UnknownField&) const = default;
};

// Returns the unknown fields of `message` and of all messages nested in it.
std::vector<UnknownField> FindUnknownFields(const google::protobuf::Message& message);

// Returns the name of the first unknown field or enum value that came from a text file. Such a name
// has no number, so it cannot be written to a binary file.
std::optional<std::string> FindNameWithoutNumber(const google::protobuf::Message& message);

}  // namespace opcompat
