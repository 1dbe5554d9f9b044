#pragma once

#include <google/protobuf/message_lite.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

// Reads protobuf's wire format in place, so that a model's weights are never copied.
namespace opcompat {

// Thrown for bytes that are not a valid message. The caller adds the name of the file.
class MalformedWire : public Error {
 public:
  MalformedWire() : Error("cut off or damaged") {}
};

struct WireField {
  int number = 0;
  // True if it holds a string or a message.
  bool is_delimited = false;
  // `whole` includes the tag and the length, and `payload` does not.
  std::string_view whole{}, payload{};

  bool Is(int delimited_number) const { return is_delimited && number == delimited_number; }
};

// The fields of one message in the wire format.
class WireFields {
 public:
  explicit WireFields(std::string_view message) : rest_(message) {}

  // Returns nullopt after the last field. Throws MalformedWire.
  std::optional<WireField> Next();

 private:
  std::string_view rest_;
};

// Returns the content of the last field with that number, which is the one that counts. If there is
// none, its data() is null. Throws MalformedWire.
std::string_view LastPayload(std::string_view message, int number);

// Returns the contents of all the fields with that number. Throws MalformedWire.
std::vector<std::string_view> AllPayloads(std::string_view message, int number);

// The tag and length that go before a delimited field's payload.
std::string WireHeader(int number, std::size_t payload_size);

// Merges the bytes into a generated message. Throws MalformedWire.
void MergeWire(std::string_view bytes, google::protobuf::MessageLite& message);

}  // namespace opcompat
