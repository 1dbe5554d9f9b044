#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The field of type ForeignField in which a message keeps the fields that our schema lacks.
inline constexpr char kForeignFieldName[] = "opcompat_foreign";

// Text that TextFormat accepts although the original has names that our schema lacks: an unknown
// enum value is replaced by its stand-in, and an unknown field is wrapped in a ForeignField.
// Whatever is malformed is left as it is, for TextFormat to report.
class TextWithoutForeignNames {
 public:
  // Throws if the text nests too deeply.
  TextWithoutForeignNames(std::string_view original, std::string_view path,
                          const google::protobuf::Descriptor& type);

  const std::string& text() const { return text_; }

  // Where byte `offset` of text() came from.
  std::size_t OriginalOffset(std::size_t offset) const;

  struct Edit {
    std::size_t begin = 0, end = 0;
    std::string replacement{};
  };

 private:
  std::vector<Edit> edits_;
  std::string text_;
};

}  // namespace opcompat
