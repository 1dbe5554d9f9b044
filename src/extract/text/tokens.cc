#include "extract/text/tokens.h"

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <charconv>

#include "base/text.h"

namespace opcompat {
namespace {

// Takes up to `max_digits` digits from the front of `text`.
std::uint32_t TakeCode(std::string_view& text, std::size_t max_digits, int base) {
  std::uint32_t code = 0;
  const char* end = text.data() + std::min(max_digits, text.size());
  text.remove_prefix(std::from_chars(text.data(), end, code, base).ptr - text.data());
  return code;
}

void AppendUtf8(std::uint32_t code, std::string& text) {
  constexpr std::array<std::uint32_t, 4> kLeads{0x00, 0xc0, 0xe0, 0xf0};
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeads[trailing] | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 63));
}

// `rest` starts just after a backslash.
void TakeEscape(std::string_view& rest, std::string& value) {
  constexpr std::string_view kLetters = "abfnrtv", kMeanings = "\a\b\f\n\r\t\v";
  const char letter = rest.front();
  if (letter >= '0' && letter <= '7') {
    value += static_cast<char>(TakeCode(rest, 3, 8));
    return;
  }
  rest.remove_prefix(1);
  if (letter == 'x') {
    value += static_cast<char>(TakeCode(rest, rest.size(), 16));
  } else if (letter == 'u' || letter == 'U') {
    AppendUtf8(TakeCode(rest, letter == 'u' ? 4 : 8, 16), value);
  } else {
    const std::size_t index = kLetters.find(letter);
    value += index == std::string_view::npos ? letter : kMeanings[index];
  }
}

}  // namespace

void PairBrackets(std::vector<Token>& tokens) {
  constexpr std::string_view kOpeners = "([{", kClosers = ")]}";
  // A stack for each kind, so that one stray bracket does not unpair the others.
  std::array<std::vector<int>, 3> open;
  for (int i = 0; i < static_cast<int>(tokens.size()); ++i) {
    if (tokens[i].kind != Token::Kind::kPunctuation) continue;
    const std::size_t opener = kOpeners.find(tokens[i].text.front());
    const std::size_t closer = kClosers.find(tokens[i].text.front());
    if (opener != std::string_view::npos) {
      open[opener].push_back(i);
    } else if (closer != std::string_view::npos && !open[closer].empty()) {
      tokens[open[closer].back()].reach = i - open[closer].back();
      open[closer].pop_back();
    }
  }
}

std::optional<Tokens> Enclosed(Tokens tokens, std::size_t index, std::string_view bracket) {
  if (!IsAt(tokens, index, bracket) || tokens[index].reach == 0) return std::nullopt;
  if (After(tokens, index) > tokens.size()) return std::nullopt;
  return tokens.subspan(index + 1, tokens[index].reach - 1);
}

std::vector<Tokens> SplitAt(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> pieces;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size(); i = After(tokens, i)) {
    if (tokens[i].text != separator) continue;
    pieces.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  if (!tokens.empty()) pieces.push_back(tokens.subspan(start));
  return pieces;
}

std::string StringValue(const Token& literal) {
  const std::size_t quote = literal.text.find('"');
  std::string_view rest = literal.text.substr(quote + 1, literal.text.size() - quote - 2);
  if (quote > 0 && literal.text[quote - 1] == 'R') {
    const std::size_t fence = rest.find('(') + 1;
    return std::string(rest.substr(fence, rest.size() - 2 * fence));
  }
  std::string value;
  for (std::size_t slash = rest.find('\\'); slash != std::string_view::npos;
       slash = rest.find('\\')) {
    value += rest.substr(0, slash);
    rest.remove_prefix(slash + 1);
    TakeEscape(rest, value);
  }
  return value += rest;
}

std::string StringLiteral(std::string_view value) {
  std::string literal = "\"";
  for (const char c : value) {
    if (c == '\n') {
      literal += "\\n";
    } else if (c == '"' || c == '\\') {
      literal += {'\\', c};
    } else {
      literal += c;
    }
  }
  return literal += '"';
}

bool HasUnknown(Tokens tokens) {
  return std::ranges::find(tokens, Token::Kind::kUnknown, &Token::kind) != tokens.end();
}

std::string Spelling(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.follows_space && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

std::string Fingerprint(Tokens tokens) {
  std::size_t hash = 0;
  for (const Token& token : tokens)
    boost::hash_combine(hash, std::hash<std::string_view>()(token.text));
  return std::to_string(hash) + ';';
}

std::string Excerpt(Tokens tokens) {
  constexpr std::size_t kMaxBytes = 60;
  const std::string text = Spelling(tokens.first(std::min(tokens.size(), kMaxBytes)));
  return "'" + Abbreviate(text, kMaxBytes) + "'";
}

std::optional<Tokens> Unwrapped(Tokens tokens) {
  if (tokens.empty() || After(tokens, 0) != tokens.size()) return std::nullopt;
  return Enclosed(tokens, 0, tokens[0].text == "{" ? "{" : "(");
}

}  // namespace opcompat
