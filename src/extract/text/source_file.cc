#include "extract/text/source_file.h"

#include <algorithm>
#include <unordered_set>

#include "extract/tensorflow/tensorflow_macros.h"

namespace opcompat {
namespace {

MacroDefinition ReadMacro(const SourceLine& line) {
  MacroDefinition macro{.name = line.tokens[0].text, .line = line.number};
  std::unordered_set<std::string_view> parameters;
  bool in_parameters = IsAt(line.tokens, 1, "(") && !line.tokens[1].follows_space;
  for (const Token& token : line.tokens.subspan(1)) {
    if (in_parameters) {
      parameters.insert(token.text);
      in_parameters = token.text != ")";
    } else if (token.IsName() && !parameters.contains(token.text)) {
      macro.uses.push_back(token.text);
    }
  }
  return macro;
}

// Registration calls must survive preprocessing, so TensorFlow's own definitions of those macros
// are dropped. A definition is kept if it only wraps one of the other registration macros.
bool HidesRegistrations(const MacroDefinition& macro) {
  return IsBuilderMacro(macro.name) && std::ranges::none_of(macro.uses, [&](std::string_view use) {
           return use != macro.name && IsBuilderMacro(use);
         });
}

}  // namespace

SourceText::SourceText(std::string_view source) : lexed(source) {
  for (const Tokens tokens : LinesOf(lexed.tokens)) {
    if (tokens[0].text != "#") {
      lines.push_back({.tokens = tokens, .number = tokens[0].line});
      continue;
    }
    if (tokens.size() < 2) continue;
    const SourceLine line{tokens[1].text, tokens.subspan(2), tokens[0].line};
    if (line.directive == "define" && !line.tokens.empty()) {
      MacroDefinition macro = ReadMacro(line);
      if (HidesRegistrations(macro)) {
        defines_builder_macro = true;
        continue;
      }
      macros.push_back(std::move(macro));
    }
    if (line.IsInclude()) header_names.push_back(HeaderName(line.tokens));
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
      if (tokens[i].text == "__has_include")
        header_names.push_back(HeaderName(tokens.subspan(i + 2)));
    }
    lines.push_back(line);
  }
}

SourceFile::SourceFile(std::shared_ptr<const SourceText> shared) : text(std::move(shared)) {
  for (const std::string& name : text->header_names) headers[name];
}

const SourceFile* SourceFile::Header(Tokens tokens) const {
  const auto found = headers.find(HeaderName(tokens));
  return found == headers.end() ? nullptr : found->second;
}

std::vector<Token> SourceFile::Code() const {
  std::vector<Token> code;
  for (const SourceLine& line : lines) {
    if (line.IsCode()) code.insert(code.end(), line.tokens.begin(), line.tokens.end());
  }
  PairBrackets(code);
  return code;
}

std::string HeaderName(Tokens tokens) {
  constexpr std::size_t kMaxTokens = 200;
  if (!tokens.empty() && tokens[0].IsString()) {
    std::string name(tokens[0].text.substr(1, tokens[0].text.size() - 2));
    std::ranges::replace(name, '\\', '/');
    return name;
  }
  if (!IsAt(tokens, 0, "<")) return "";
  const Tokens rest = tokens.subspan(1, std::min(tokens.size() - 1, kMaxTokens));
  return Spelling({rest.begin(), std::ranges::find(rest, ">", &Token::text)});
}

}  // namespace opcompat
