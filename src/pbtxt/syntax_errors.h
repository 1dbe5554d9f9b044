#pragma once

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/stubs/common.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace opcompat {

// A line and a column as protobuf's tokenizer counts them: from 0, with tab stops every 8.
struct TokenPosition {
  int line = 0, column = 0;

  auto operator<=>(const TokenPosition&) const = default;
};

// Turns token positions, given in rising order, into byte offsets.
class OffsetCursor {
 public:
  explicit OffsetCursor(std::string_view text) : text_(text) {}

  std::size_t AdvanceTo(TokenPosition target) {
    constexpr int kTabWidth = 8;
    for (; position_ < target && offset_ < text_.size(); ++offset_) {
      if (text_[offset_] == '\n') {
        position_ = {position_.line + 1, 0};
      } else {
        position_.column += text_[offset_] == '\t' ? kTabWidth - position_.column % kTabWidth : 1;
      }
    }
    return offset_;
  }

 private:
  std::string_view text_;
  TokenPosition position_;
  std::size_t offset_ = 0;
};

// Keeps the first error that protobuf reports; the later ones follow from it.
class FirstSyntaxError : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int column, absl::string_view text) override {
#else
  void AddError(int line, int column, const std::string& text) override {
#endif
    if (position) return;
    position = TokenPosition{line, column};
    message = text;
  }

  std::optional<TokenPosition> position;
  std::string message;
};

}  // namespace opcompat
