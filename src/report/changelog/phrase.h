#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// A mix of prose and code spans that can be written in any format. It takes unescaped text, and
// escapes it on output.
class Phrase {
 public:
  // Each of these appends.
  Phrase& Words(std::string_view text);
  Phrase& Code(std::string_view text);
  Phrase& Append(const Phrase& more);

  bool empty() const { return pieces_.empty(); }
  std::string Markdown() const;
  std::string Html() const;

  bool operator<(const Phrase& other) const { return pieces_ < other.pieces_; }

 private:
  struct Piece {
    bool is_code = false;
    std::string text{};

    auto operator<=>(const Piece&) const = default;
  };

  std::vector<Piece> pieces_;
};

}  // namespace opcompat
