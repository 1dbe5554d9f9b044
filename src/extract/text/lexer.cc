#include "extract/text/lexer.h"

#include <algorithm>

namespace opcompat {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsNameByte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool IsEncodingPrefix(std::string_view name) {
  return name.empty() || name == "u8" || name == "u" || name == "U" || name == "L";
}

// Returns `source` with "\n" line endings and with backslash continuations removed. Appends the
// offset of each removed continuation to `joints`.
std::string JoinLines(std::string_view source, std::vector<std::size_t>& joints) {
  std::string text;
  text.reserve(source.size());
  while (!source.empty()) {
    const auto end = std::ranges::find_if(source, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(source.begin(), end);
    source.remove_prefix(line.size());
    const std::size_t last = line.find_last_not_of(" \t");
    if (last != std::string_view::npos && line[last] == '\\') {
      text += line.substr(0, last);
      joints.push_back(text.size());
    } else {
      text += line;
      text += '\n';
    }
    if (!source.empty()) source.remove_prefix(source.starts_with("\r\n") ? 2 : 1);
  }
  return text += '\n';
}

class Lexer {
 public:
  Lexer(std::string_view source, LexedText& result) : result_(result) {
    text_ = result.text = result.storage.emplace_back(JoinLines(source, joints_));
  }

  void Run() {
    Token next{.starts_line = true};
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n') {
        next.starts_line = next.follows_space = true;
        ++newlines_;
        ++at_;
      } else if (static_cast<unsigned char>(c) <= ' ') {
        next.follows_space = true;
        ++at_;
      } else if (c == '/' && (text_[at_ + 1] == '/' || text_[at_ + 1] == '*')) {
        next.follows_space = true;
        SkipComment();
      } else {
        TakeToken(next);
        result_.tokens.push_back(next);
        next = {};
      }
    }
  }

 private:
  int Line() {
    while (joints_passed_ < joints_.size() && joints_[joints_passed_] <= at_) ++joints_passed_;
    return 1 + newlines_ + static_cast<int>(joints_passed_);
  }

  // Moves past the next `closer`, over any number of lines.
  bool SkipThrough(std::string_view closer) {
    const std::size_t found = text_.find(closer, at_);
    const bool is_closed = found != std::string_view::npos;
    if (!is_closed) result_.unclosed_line = Line();
    const std::size_t end = is_closed ? found + closer.size() : text_.size();
    newlines_ += static_cast<int>(std::count(text_.begin() + at_, text_.begin() + end, '\n'));
    at_ = end;
    return is_closed;
  }

  void SkipComment() {
    at_ += 2;
    if (text_[at_ - 1] == '*') {
      SkipThrough("*/");
    } else {
      at_ = text_.find('\n', at_);
    }
  }

  void TakeToken(Token& token) {
    const std::size_t start = at_;
    token.line = Line();
    token.kind = SkipToken();
    token.text = text_.substr(start, at_ - start);
    if (token.text == "%:") token.text = "#";
    const bool is_raw =
        token.IsString() && token.text.substr(0, token.text.find('"')).ends_with('R');
    if (is_raw) token.text = WithContinuations(start);
  }

  // The text always ends in a newline, which stops each of these scans.
  Token::Kind SkipToken() {
    if (IsDigit(text_[at_])) return SkipNumber();
    const std::size_t start = at_;
    while (IsNameByte(text_[at_])) ++at_;
    const std::string_view name = text_.substr(start, at_ - start);
    const char next = text_[at_];
    if (next == '"' && name.ends_with('R') && IsEncodingPrefix(name.substr(0, name.size() - 1))) {
      return SkipRawString();
    }
    if ((next == '"' || next == '\'') && IsEncodingPrefix(name)) return SkipQuoted(next);
    if (!name.empty()) return Token::Kind::kName;
    const std::string_view pair = text_.substr(at_, 2);
    at_ += pair == "::" || pair == "&&" || pair == "||" || pair == "%:" ? 2 : 1;
    return Token::Kind::kPunctuation;
  }

  Token::Kind SkipNumber() {
    while (IsNameByte(text_[at_]) || text_[at_] == '.' ||
           (text_[at_] == '\'' && IsNameByte(text_[at_ + 1]))) {
      ++at_;
    }
    return Token::Kind::kNumber;
  }

  Token::Kind SkipQuoted(char quote) {
    for (++at_; text_[at_] != quote; ++at_) {
      if (text_[at_] == '\\') ++at_;
      if (text_[at_] == '\n') return Token::Kind::kBroken;
    }
    ++at_;
    return quote == '"' ? Token::Kind::kString : Token::Kind::kCharacter;
  }

  Token::Kind SkipRawString() {
    constexpr std::size_t kMaxDelimiter = 16;
    const std::string_view head = text_.substr(++at_, kMaxDelimiter + 1);
    const std::size_t length = head.find_first_of("()\\ \n");
    if (length == std::string_view::npos || head[length] != '(') return Token::Kind::kBroken;
    at_ += length + 1;
    const bool is_closed = SkipThrough(")" + std::string(head.substr(0, length)) + '"');
    return is_closed ? Token::Kind::kString : Token::Kind::kBroken;
  }

  // A raw string keeps the backslash and newline that would join two lines anywhere else.
  std::string_view WithContinuations(std::size_t start) {
    const std::string_view literal = text_.substr(start, at_ - start);
    const std::size_t fence = literal.find('(') - literal.find('"') + 1;
    auto joint = std::ranges::upper_bound(joints_, start + literal.find('('));
    if (joint == joints_.end() || *joint > at_ - fence) return literal;
    std::string& whole = result_.storage.emplace_back();
    for (; joint != joints_.end() && *joint <= at_ - fence; start = *joint++) {
      whole.append(text_, start, *joint - start).append("\\\n");
    }
    return whole.append(text_, start, at_ - start);
  }

  LexedText& result_;
  std::vector<std::size_t> joints_;
  std::string_view text_;
  std::size_t at_ = 0, joints_passed_ = 0;
  int newlines_ = 0;
};

}  // namespace

LexedText::LexedText(std::string_view source) { Lexer(source, *this).Run(); }

bool IsIdentifier(std::string_view text) {
  return !text.empty() && !IsDigit(text.front()) && std::ranges::all_of(text, IsNameByte);
}

std::vector<Tokens> LinesOf(Tokens tokens) {
  std::vector<Tokens> lines;
  std::size_t start = 0;
  for (std::size_t end = 1; end <= tokens.size(); ++end) {
    if (end < tokens.size() && !tokens[end].starts_line) continue;
    lines.push_back(tokens.subspan(start, end - start));
    start = end;
  }
  return lines;
}

}  // namespace opcompat
