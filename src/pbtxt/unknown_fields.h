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
  // It came from a binary file, so its number is all that we know of it.
  bool is_numbered = false;

  auto operator<=>(const UnknownField&) const = default;
};

// Those of `message` and of the messages inside it.
std::vector<UnknownField> FindUnknownFields(const google::protobuf::Message& message);

// The first unknown field or enum value that came from a text file.
std::optional<std::string> FindNameWithoutNumber(const google::protobuf::Message& message);

}  // namespace opcompat
