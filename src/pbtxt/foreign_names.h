#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The field of type ForeignField in which a message keeps the fields that our schema lacks.
inline constexpr char kForeignFieldName[] = "opcompat_foreign";

// Rewrites text format so that TextFormat accepts it even if it has "foreign" names, which are
// names that our schema lacks. An unknown enum value is replaced by a number (see stand_ins.h), and
// an unknown field is wrapped in a ForeignField. Malformed text is left for TextFormat to report.
class TextWithoutForeignNames {
 public:
  // Throws if the text nests too deeply.
  TextWithoutForeignNames(std::string_view original, std::string_view path,
                          const google::protobuf::Descriptor& type);

  const std::string& text() const { return text_; }

  // Maps a byte offset in text() to the corresponding offset in the original text.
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
