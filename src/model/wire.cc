#include "model/wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>

namespace opcompat {

using google::protobuf::internal::WireFormatLite;

std::optional<WireField> WireFields::Next() {
  if (rest_.empty()) return std::nullopt;
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const std::uint8_t*>(rest_.data()),
      static_cast<int>(std::min<std::size_t>(rest_.size(), INT_MAX)));
  const std::uint32_t tag = input.ReadTag();
  WireField field{.number = WireFormatLite::GetTagFieldNumber(tag),
                  .is_delimited = WireFormatLite::GetTagWireType(tag) ==
                                  WireFormatLite::WIRETYPE_LENGTH_DELIMITED};
  int size = 0;
  const bool is_whole = field.is_delimited ? input.ReadVarintSizeAsInt(&size) && input.Skip(size)
                                           : WireFormatLite::SkipField(&input, tag);
  if (field.number == 0 || !is_whole) throw MalformedWire();
  field.whole = rest_.substr(0, input.CurrentPosition());
  field.payload = field.whole.substr(field.whole.size() - size);
  rest_.remove_prefix(field.whole.size());
  return field;
}

std::string WireHeader(int number, std::size_t payload_size) {
  using google::protobuf::io::CodedOutputStream;
  constexpr std::size_t kLongestHeader = 15;
  std::array<std::uint8_t, kLongestHeader> header{};
  std::uint8_t* end = CodedOutputStream::WriteTagToArray(
      WireFormatLite::MakeTag(number, WireFormatLite::WIRETYPE_LENGTH_DELIMITED), header.data());
  end = CodedOutputStream::WriteVarint64ToArray(payload_size, end);
  return {header.data(), end};
}

}  // namespace opcompat
