#include "extract/preprocess/safe_copy.h"

#include <fmt/format.h>

#include <vector>

namespace opcompat {
namespace {

// Appends the token in a form that cannot span lines or start a directive, however the compiler
// lexes the preceding text.
void AppendToken(const Token& token, bool in_directive, std::string& text) {
  if (token.follows_space) text += ' ';
  if (token.kind == Token::Kind::kBroken) {
    text += fmt::format(" {} ", kBrokenMark);
  } else if (token.IsString() && token.text.front() != '"') {
    text += StringLiteral(StringValue(token));
  } else if (token.text == "\\" || (token.text == "#" && !in_directive)) {
    text += " @ ";
  } else {
    text += token.text;
  }
}

std::string DirectiveText(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) AppendToken(token, true, text);
  return text;
}

bool IsOperatorName(std::string_view name) {
  return name == "not" || name == "and" || name == "or";
}

class Copier {
 public:
  explicit Copier(const SourceFile& file) : file_(file) {}

  std::string Run() {
    for (std::size_t i = 0; i < file_.lines.size(); ++i) {
      const SourceLine& line = file_.lines[i];
      if (line.IsCode()) {
        if (!file_.gives_only_macros) CopyCode(line);
      } else if (const std::string_view guard = GuardAt(i); !guard.empty()) {
        open_conditions_.push_back(1);
        WriteBranch(fmt::format("#ifndef {}", guard));
      } else {
        CopyDirective(line);
      }
    }
    return std::move(text_ += '\n');
  }

 private:
  // Returns X if an include guard, `#ifndef X` followed by `#define X`, starts at line `index`. If
  // X is given a value, the lines set a default instead, unless the value is 1 and they start the
  // file.
  std::string_view GuardAt(std::size_t index) const {
    if (index + 1 == file_.lines.size()) return {};
    const SourceLine &test = file_.lines[index], &next = file_.lines[index + 1];
    if (!test.OpensCondition() || next.directive != "define" || next.tokens.empty()) return {};
    if (next.tokens.size() > 1 && !(index == 0 && Spelling(next.tokens.subspan(1)) == "1"))
      return {};
    const std::string_view name = next.tokens[0].text;
    std::string words(test.directive);
    for (const Token& token : test.tokens) {
      if (token.text != "(" && token.text != ")") words += token.text;
    }
    const bool is_guard =
        words == fmt::format("ifndef{}", name) || words == fmt::format("if!defined{}", name);
    return is_guard && next.tokens[0].IsName() ? name : std::string_view();
  }

  void StartLine(int number) {
    constexpr int kMaxBlankLines = 8;
    if (line_ > 0 && number > line_ && number - line_ <= kMaxBlankLines) {
      text_.append(number - line_, '\n');
    } else {
      text_ += fmt::format("\n#line {}\n", number);
    }
    line_ = number;
  }

  void Write(const SourceLine& line, std::string_view text) {
    StartLine(line.number);
    text_ += text;
  }

  // Writes a conditional directive. A #line in a skipped branch has no effect, so the line number
  // is unknown afterwards. No #line is written before the directive, since that would stop the
  // preprocessor from recognising an include guard.
  void WriteBranch(std::string_view text) {
    (text_ += '\n') += text;
    line_ = 0;
  }

  void CopyCode(const SourceLine& line) {
    StartLine(line.number);
    for (const Token& token : line.tokens) {
      if (token.line != line_ && token.follows_space) StartLine(token.line);
      AppendToken(token, false, text_);
    }
  }

  void CopyDirective(const SourceLine& line) {
    const std::string_view name = line.directive;
    const bool is_macro_pragma =
        name == "pragma" && (IsAt(line.tokens, 0, "once") || IsAt(line.tokens, 0, "push_macro") ||
                             IsAt(line.tokens, 0, "pop_macro"));
    if (name == "define" || name == "undef" || is_macro_pragma) {
      Write(line, fmt::format("#{} {}", name, DirectiveText(line.tokens)));
    } else if (line.IsInclude()) {
      if (const SourceFile* header = file_.Header(line.tokens)) {
        Write(line, fmt::format("#include \"{}\"", CopyName(*header)));
      } else if (!file_.gives_only_macros) {
        Write(line, kMissingIncludeMark);
      }
    } else if (line.OpensCondition()) {
      open_conditions_.push_back(1);
      CopyCondition(line, name);
    } else if (line.ContinuesCondition() || name == "else" || name == "endif") {
      CopyLaterBranch(line);
    }
  }

  // An #elif is rewritten as an #if inside an #else, so that its probe can be placed before it.
  void CopyLaterBranch(const SourceLine& line) {
    if (open_conditions_.empty()) return Write(line, fmt::format("#{}", line.directive));
    if (line.directive == "endif") {
      for (int i = 0; i < open_conditions_.back(); ++i) WriteBranch("#endif");
      return open_conditions_.pop_back();
    }
    WriteBranch("#else");
    if (line.ContinuesCondition()) {
      ++open_conditions_.back();
      CopyCondition(line, line.directive.substr(2));
    }
  }

  void CopyCondition(const SourceLine& line, std::string_view directive) {
    terms_ = 0;
    std::string condition;
    if (directive == "if") {
      condition = Condition(line.tokens);
    } else if (!line.tokens.empty() && line.tokens[0].IsName()) {
      condition = (directive == "ifndef" ? "!" : "") + Term(line.tokens[0].text, "1");
    }
    if (!file_.gives_only_macros) {
      Write(line,
            fmt::format("{}({}, {}, ({}))", kProbeMark, file_.number, line.number, condition));
      condition =
          fmt::format("!({}) == defined({})", condition, InversionMacro(file_.number, line.number));
    }
    Write(line, "#if " + condition);
    line_ = 0;
  }

  // Each `defined(X)` and `X(...)` becomes a plain macro, which is valid whether or not X exists.
  std::string Condition(Tokens written) {
    std::vector<Token> tokens(written.begin(), written.end());
    PairBrackets(tokens);
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      const bool can_call = token.IsName() && !IsOperatorName(token.text);
      const std::optional<Tokens> arguments = can_call ? Enclosed(tokens, i + 1) : std::nullopt;
      const std::size_t operand = i + (arguments ? 2 : 1);
      if (token.text == "defined" && operand < tokens.size() && tokens[operand].IsName()) {
        text += Term(tokens[operand].text, "1");
      } else if (arguments && token.text == "__has_include") {
        text += fmt::format(" {} ", file_.Header(*arguments) != nullptr ? "1" : kNoHeaderMark);
      } else if (arguments) {
        text += Term(token.text, fmt::format("{}({})", token.text, DirectiveText(*arguments)));
      } else {
        AppendToken(token, false, text);
        continue;
      }
      i = After(tokens, i + 1) - 1;
    }
    return text;
  }

  // Defines a helper macro and returns its name. The helper expands to `value` if `macro` is
  // defined. Otherwise it expands to the bare name `macro`, which an #if evaluates as 0 and a probe
  // reports.
  std::string Term(std::string_view macro, std::string_view value) {
    const std::string term = fmt::format("__opcompat_term{}", terms_++);
    text_ +=
        fmt::format("\n#undef {0}\n#ifdef {1}\n#define {0} {2}\n#else\n#define {0} {1}\n#endif",
                    term, macro, value);
    line_ = 0;
    return " " + term + " ";
  }

  const SourceFile& file_;
  std::string text_;
  // The number that the preprocessor gives the last line of `text_`; 0 if that is not known.
  int line_ = 0;
  // For each unclosed #if of the original, the number of #endif lines that the copy needs. Each
  // #elif adds one.
  std::vector<int> open_conditions_;
  int terms_ = 0;
};

}  // namespace

std::string InversionMacro(int file, int line) {
  return fmt::format("__opcompat_invert_{}_{}", file, line);
}

std::string CopyName(const SourceFile& file) { return fmt::format("{}.h", file.number); }

std::string SafeCopy(const SourceFile& file) { return Copier(file).Run(); }

}  // namespace opcompat
