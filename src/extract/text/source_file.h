#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "extract/text/lexer.h"

namespace opcompat {

// One logical line of a source file.
struct SourceLine {
  // "define", "if" and so on; empty for a line of code.
  std::string_view directive{};
  // The code, or what follows the directive's name.
  Tokens tokens{};
  int number = 0;

  bool IsCode() const { return directive.empty(); }
  bool IsInclude() const { return directive == "include" || directive == "import"; }
  bool OpensCondition() const {
    return directive == "if" || directive == "ifdef" || directive == "ifndef";
  }
  bool ContinuesCondition() const {
    return directive == "elif" || directive == "elifdef" || directive == "elifndef";
  }
};

struct MacroDefinition {
  std::string_view name{};
  // The names in its body, other than its parameters.
  std::vector<std::string_view> uses{};
  int line = 0;
};

// The text of a C++ file as it is written, before any preprocessing.
struct SourceText {
  explicit SourceText(std::string_view source);

  LexedText lexed;
  std::vector<SourceLine> lines{};
  std::vector<MacroDefinition> macros{};
  // The header names in its #include and __has_include.
  std::vector<std::string> header_names{};
  // True if it defines a macro such as REGISTER_OP. That definition is not in `macros`.
  bool defines_builder_macro = false;
};

// A text in its place among other files. The revisions of a tree share the texts that are equal.
struct SourceFile {
  explicit SourceFile(std::shared_ptr<const SourceText> shared);
  explicit SourceFile(std::string_view source)
      : SourceFile(std::make_shared<const SourceText>(source)) {}

  // The file's index in its SourceSet, its path, and the name that findings show for it.
  int number = 0;
  std::filesystem::path path{};
  std::string label{};
  // See SourceTree::ContentId. It is only set if a SourceTexts is in use.
  std::string content_id{};

  std::shared_ptr<const SourceText> text;
  const LexedText& lexed = text->lexed;
  const std::vector<SourceLine>& lines = text->lines;
  const std::vector<MacroDefinition>& macros = text->macros;
  // Maps each header name in an #include or __has_include to its file, or to null if it was not
  // found.
  std::map<std::string, const SourceFile*> headers{};
  // If true, only the file's directives are preprocessed and its code is skipped to save time. This
  // is set for TensorFlow's own headers and for the prelude.
  bool gives_only_macros = false;

  // Null if the header that `tokens` start with was not found.
  const SourceFile* Header(Tokens tokens) const;
  // The tokens outside directives, with their brackets paired.
  std::vector<Token> Code() const;
};

// The path in the "a.h" or <a.h> that `tokens` start with; empty for anything else.
std::string HeaderName(Tokens tokens);

}  // namespace opcompat
