#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "proto/tflite_generated.h"

namespace opcompat {

// The bytes of a TFLite file that FlatBuffers' verifier has accepted.
class VerifiedLiteFile {
 public:
  // Throws if they are not such a file.
  VerifiedLiteFile(std::string_view bytes, std::string label);

  const fb::File& root() const { return *fb::GetFile(bytes_.data()); }

  // The data of a buffer or of custom options, which may be in the FlatBuffer or after it.
  struct Data {
    std::string_view bytes{};
    bool is_outside = false;
  };
  Data BufferData(std::uint32_t buffer) const;
  Data CustomOptionsOf(const fb::Node& node) const;
  // For a node whose options name subgraphs.
  const fb::Callees& CalleesOf(const fb::Node& node) const;

  // Counts things that the caller is about to read, and throws past the limit. A small file can
  // refer to one table many times, so without this the work would have no bound.
  void Spend(std::size_t items);

  template <typename... Args>
  Error Damage(fmt::format_string<Args...> format, Args&&... args) const {
    return Error("{}: this TFLite file is damaged: {}", label_,
                 fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  flatbuffers::Verifier MakeVerifier() const;
  Data DataAt(const flatbuffers::Vector<std::uint8_t>* inside, std::uint64_t offset,
              std::uint64_t size) const;

  std::string_view bytes_;
  std::string label_;
  std::size_t spent_ = 0;
};

// FlatBuffers gives null for an absent vector or string.
template <typename Element>
std::size_t SizeOf(const flatbuffers::Vector<Element>* vector) {
  return vector == nullptr ? 0 : vector->size();
}
inline std::string_view TextOf(const flatbuffers::String* text) {
  return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}

}  // namespace opcompat
