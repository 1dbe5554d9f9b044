#include "graph/file/wire.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>

#include "base/limits.h"

namespace opcompat {
namespace {

using google::protobuf::io::CodedInputStream;

// A tag holds the field's number above three bits of wire type.
constexpr int kWireTypeBits = 3;
enum class WireType { kVarint, kFixed64, kDelimited, kStartGroup, kEndGroup, kFixed32 };

int FieldNumberOf(std::uint32_t tag) { return static_cast<int>(tag >> kWireTypeBits); }
WireType WireTypeOf(std::uint32_t tag) { return static_cast<WireType>(tag % (1 << kWireTypeBits)); }

std::uint32_t MakeTag(int number, WireType type) {
  return static_cast<std::uint32_t>(number) << kWireTypeBits | static_cast<std::uint32_t>(type);
}

// Skips the value that follows `tag`. Returns the size of a delimited value, and 0 for any other.
int SkipValue(CodedInputStream& input, std::uint32_t tag, int depth) {
  if (FieldNumberOf(tag) == 0 || depth > kMaxNesting) throw MalformedWire();
  const WireType type = WireTypeOf(tag);
  std::uint64_t varint = 0;
  int size = 0;
  if (type == WireType::kStartGroup) {
    const std::uint32_t end = MakeTag(FieldNumberOf(tag), WireType::kEndGroup);
    for (std::uint32_t inner = input.ReadTag(); inner != end; inner = input.ReadTag()) {
      SkipValue(input, inner, depth + 1);
    }
    return 0;
  }
  const bool is_whole =
      (type == WireType::kVarint && input.ReadVarint64(&varint)) ||
      (type == WireType::kFixed32 && input.Skip(4)) ||
      (type == WireType::kFixed64 && input.Skip(8)) ||
      (type == WireType::kDelimited && input.ReadVarintSizeAsInt(&size) && input.Skip(size));
  if (!is_whole) throw MalformedWire();
  return size;
}

}  // namespace

std::optional<WireField> WireFields::Next() {
  if (rest_.empty()) return std::nullopt;
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(rest_.data()),
                         static_cast<int>(std::min<std::size_t>(rest_.size(), INT_MAX)));
  const std::uint32_t tag = input.ReadTag();
  const int size = SkipValue(input, tag, 0);
  WireField field{.number = FieldNumberOf(tag),
                  .is_delimited = WireTypeOf(tag) == WireType::kDelimited};
  field.whole = rest_.substr(0, input.CurrentPosition());
  field.payload = field.whole.substr(field.whole.size() - size);
  rest_.remove_prefix(field.whole.size());
  return field;
}

std::string_view LastPayload(std::string_view message, int number) {
  std::string_view payload;
  for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
    if (field->Is(number)) payload = field->payload;
  }
  return payload;
}

void MergeWire(std::string_view bytes, google::protobuf::MessageLite& message) {
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                         static_cast<int>(bytes.size()));
  if (!message.MergeFromCodedStream(&input) || !input.ConsumedEntireMessage()) {
    throw MalformedWire();
  }
}

std::vector<std::string_view> AllPayloads(std::string_view message, int number) {
  std::vector<std::string_view> payloads;
  for (WireFields fields(message); const std::optional<WireField> field = fields.Next();) {
    if (field->Is(number)) payloads.push_back(field->payload);
  }
  return payloads;
}

std::string WireHeader(int number, std::size_t payload_size) {
  using google::protobuf::io::CodedOutputStream;
  constexpr std::size_t kLongestHeader = 15;
  std::array<std::uint8_t, kLongestHeader> header{};
  std::uint8_t* end =
      CodedOutputStream::WriteTagToArray(MakeTag(number, WireType::kDelimited), header.data());
  end = CodedOutputStream::WriteVarint64ToArray(payload_size, end);
  return {header.data(), end};
}

}  // namespace opcompat
