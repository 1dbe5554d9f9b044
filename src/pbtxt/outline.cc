#include "pbtxt/outline.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace opcompat {
namespace {

// The order matters: SkipPlainBytes relies on the kinds up to kNewline having no effect on nesting.
enum class ByteKind : std::uint8_t {
  kSymbol,
  kSpace,
  kWord,
  kNewline,
  kQuote,
  kComment,
  kOpen,
  kClose
};

constexpr std::array<ByteKind, 256> kByteKinds = [] {
  std::array<ByteKind, 256> kinds{};
  const auto set = [&](std::string_view bytes, ByteKind kind) {
    for (const char byte : bytes) kinds[byte] = kind;
  };
  set(" \t\r\v\f", ByteKind::kSpace);
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", ByteKind::kWord);
  set("\n", ByteKind::kNewline);
  set("\"'", ByteKind::kQuote);
  set("#", ByteKind::kComment);
  set("{<", ByteKind::kOpen);
  set("}>", ByteKind::kClose);
  return kinds;
}();

constexpr std::size_t kUsualPartCount = 16;

class OutlineScanner {
 public:
  explicit OutlineScanner(std::string_view text) : text_(text) {}

  Outline Scan() && {
    std::vector<Block> parts;
    parts.reserve(kUsualPartCount);
    const bool ends_with_block = ScanLevel(outline_.ops, [&](OpBlock& op) {
      parts.clear();
      ScanLevel(parts, [&](const Block&) { SkipBody(); });
      op.parts = parts;
      Require(op.field == "op" && op.is_standalone && op.follows_directly);
    });
    Require(ends_with_block && AtEnd());
    return std::move(outline_);
  }

 private:
  bool AtEnd() const { return at_ >= text_.size(); }
  ByteKind KindAt(std::size_t at) const { return kByteKinds[static_cast<std::uint8_t>(text_[at])]; }
  void Require(bool condition) { outline_.is_plain = outline_.is_plain && condition; }

  // Collects blocks up to this level's closing bracket. Returns true if only whitespace and
  // comments follow the last block.
  template <typename BlockType, typename ScanBody>
  bool ScanLevel(std::vector<BlockType>& blocks, const ScanBody& scan_body) {
    BlockType next;
    int tokens_since_block = 0;
    int tokens_since_name = 0;
    for (SkipBlanks(); !AtEnd() && KindAt(at_) != ByteKind::kClose; SkipBlanks()) {
      if (KindAt(at_) == ByteKind::kOpen) {
        next.follows_directly = tokens_since_block == tokens_since_name;
        blocks.push_back(next);
        ScanBlock(blocks.back(), scan_body);
        next.is_standalone = false;
        tokens_since_block = 0;
        continue;
      }
      const std::size_t begin = at_;
      const bool is_word = KindAt(at_) == ByteKind::kWord;
      SkipToken();
      ++tokens_since_block;
      if (is_word) {
        next.field = text_.substr(begin, at_ - begin);
        next.begin = begin;
        next.line = line_;
        tokens_since_name = 0;
      }
      ++tokens_since_name;
      next.is_standalone =
          is_word || (next.is_standalone && tokens_since_name == 2 && text_[begin] == ':');
    }
    return tokens_since_block == 0;
  }

  template <typename BlockType, typename ScanBody>
  void ScanBlock(BlockType& block, const ScanBody& scan_body) {
    if (!block.is_standalone) {
      block.begin = at_;
      block.line = line_;
    }
    const char closer = text_[at_] == '{' ? '}' : '>';
    const std::size_t body_begin = ++at_;
    scan_body(block);
    block.body = text_.substr(body_begin, at_ - body_begin);
    Require(!AtEnd() && text_[at_] == closer);
    block.end = at_ = std::min(at_ + 1, text_.size());
  }

  // Advances to the next bracket, quote or comment. This is the hot loop: it scans nearly every
  // byte of a file.
  void SkipPlainBytes() {
    std::size_t at = at_;
    int lines = 0;
#ifdef __SSE2__
    // NOLINTBEGIN(portability-simd-intrinsics): the loop below does the same on any processor.
    for (; at + sizeof(__m128i) <= text_.size(); at += sizeof(__m128i)) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text_[at]));
      const auto places_of = [&](auto... wanted) -> unsigned {
        return _mm_movemask_epi8((_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...));
      };
      const unsigned stops = places_of('{', '}', '<', '>', '"', '\'', '#');
      const unsigned before_first_stop = (stops & -stops) - 1;
      for (unsigned ends = places_of('\n') & before_first_stop; ends != 0; ends &= ends - 1)
        ++lines;
      if (stops == 0) continue;
      at += std::countr_zero(stops);
      break;
    }
    // NOLINTEND(portability-simd-intrinsics)
#endif
    for (; at < text_.size() && KindAt(at) <= ByteKind::kNewline; ++at) {
      lines += static_cast<int>(text_[at] == '\n');
    }
    at_ = at;
    line_ += lines;
  }

  // Advances to the closing bracket of the current block.
  void SkipBody() {
    for (std::size_t depth = 0;;) {
      SkipPlainBytes();
      if (AtEnd() || (KindAt(at_) == ByteKind::kClose && depth-- == 0)) return;
      if (KindAt(at_) == ByteKind::kOpen) ++depth;
      KindAt(at_) == ByteKind::kComment ? SkipComment() : SkipToken();
    }
  }

  void SkipBlanks() {
    while (!AtEnd()) {
      const ByteKind kind = KindAt(at_);
      if (kind == ByteKind::kComment) {
        SkipComment();
      } else if (kind == ByteKind::kSpace || kind == ByteKind::kNewline) {
        line_ += static_cast<int>(kind == ByteKind::kNewline);
        ++at_;
      } else {
        return;
      }
    }
  }

  void SkipComment() {
    const std::string_view comment = text_.substr(at_, text_.find('\n', at_) - at_);
    // Protobuf rejects a NUL byte even inside a comment.
    Require(comment.find('\0') == std::string_view::npos);
    at_ += comment.size();
  }

  void SkipToken() {
    const ByteKind kind = KindAt(at_);
    const char first = text_[at_++];
    if (kind == ByteKind::kWord) {
      while (!AtEnd() && KindAt(at_) == ByteKind::kWord) ++at_;
    } else if (kind == ByteKind::kQuote) {
      while (!AtEnd() && text_[at_] != first && text_[at_] != '\n')
        at_ += text_[at_] == '\\' ? 2 : 1;
      Require(!AtEnd() && text_[at_] == first);
      at_ = std::min(at_ + 1, text_.size());
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 1;
  Outline outline_;
};

}  // namespace

Outline OutlineOf(std::string_view text) { return OutlineScanner(text).Scan(); }

}  // namespace opcompat
