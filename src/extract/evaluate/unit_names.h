#pragma once

#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "extract/evaluate/function_body.h"
#include "extract/text/source_set.h"

namespace opcompat {

// Finds what the names in one translation unit refer to. The code is scanned on first use.
class UnitNames {
 public:
  // `code` is the preprocessed form of `unit`.
  UnitNames(Tokens code, const SourceFile& unit, const SourceSet& sources)
      : code_(code), unit_(unit), sources_(sources) {}

  // The definitions in the preprocessed code.
  const Definitions& definitions();

  // A name that the preprocessed code does not define may be in a header whose code was skipped, or
  // be declared in a header and defined in the matching .cc file. Both are searched as a fallback.
  std::vector<const Definition*> Find(const QualifiedName& name, const NameScope& scope);

  // Throws for a function that was not preprocessed and has an #if in it.
  const FunctionBody& BodyOf(const Definition& function);

  // Returns the code from each use of `name` on, without its declarations.
  std::vector<Tokens> UsesOf(std::string_view name);

  // The headers whose .cc file was looked for.
  const std::set<const SourceFile*>& headers_followed() const { return headers_followed_; }

 private:
  // The code of a file that was not passed to the preprocessor, so its macros are unexpanded.
  struct UnexpandedCode {
    explicit UnexpandedCode(const SourceFile& file) : code(file.Code()), definitions(code) {}
    std::vector<Token> code;
    Definitions definitions;
  };

  Tokens code_;
  const SourceFile& unit_;
  const SourceSet& sources_;
  std::unique_ptr<Definitions> definitions_;
  std::map<const SourceFile*, UnexpandedCode> unexpanded_;
  std::map<std::string_view, std::vector<const Definitions*>> unexpanded_by_name_;
  // By the first token of the body.
  std::map<const Token*, FunctionBody> bodies_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> positions_;
  std::set<const SourceFile*> headers_followed_;
};

}  // namespace opcompat
