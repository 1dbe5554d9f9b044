#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "extract/evaluate/definitions.h"
#include "extract/text/source_set.h"

namespace opcompat {

// Evaluates the constant expressions used in registrations: literals, named constants, functions
// that return a constant, `+` and StrCat. The methods throw Error for any other expression.
class Constants {
 public:
  // `code` is the preprocessed form of `unit`.
  Constants(Tokens code, const SourceFile& unit, const SourceSet& sources);

  // Makes later look-ups resolve names in the scope of `place`, which is a token of `code`.
  void MoveTo(const Token& place) { place_ = &place; }

  std::string String(Tokens expression);
  std::int32_t Integer(Tokens expression);
  // Evaluate `owner::member`, where `owner` is a type. Member expects a string, and MemberList a
  // braced list of strings.
  std::string Member(Tokens owner, std::string_view member);
  std::vector<std::string> MemberList(Tokens owner, std::string_view member);
  // Returns the type that a `using` or `typedef` alias refers to. Returns no tokens unless `type`
  // is the name of exactly one alias.
  Tokens Aliased(Tokens type);

 private:
  struct Context {
    std::string_view scope;
    int depth = 0;
  };
  // The code of a file that was not passed to the preprocessor, so its macros are unexpanded.
  struct UnexpandedCode {
    explicit UnexpandedCode(const SourceFile& file) : code(file.Code()), definitions(code) {}
    std::vector<Token> code;
    Definitions definitions;
  };

  Context Here();
  std::string Sum(Tokens expression, Context context);
  std::string Term(Tokens term, Context context);
  std::string Named(const QualifiedName& name, Context context);
  std::vector<const Definition*> Find(const QualifiedName& name, std::string_view scope);
  void Append(std::string& text, std::string_view more);

  Tokens code_;
  const SourceFile& unit_;
  const SourceSet& sources_;
  const Token* place_ = nullptr;
  std::unique_ptr<Definitions> definitions_;
  std::map<const SourceFile*, UnexpandedCode> unexpanded_;
  std::map<std::string_view, std::vector<const Definitions*>> unexpanded_by_name_;
  std::map<const Definition*, std::string> values_;
  std::size_t bytes_made_ = 0;
};

}  // namespace opcompat
