#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "extract/definitions.h"
#include "extract/source_set.h"

namespace opcompat {

// Works out the constant expressions that registrations are written with: literals, named
// constants, functions that return one, `+` and StrCat. Each throws Error for anything else.
class Constants {
 public:
  // `code` is the expansion of `unit`.
  Constants(Tokens code, const SourceFile& unit, const SourceSet& sources);

  // Names are looked up as if they stood at this token of the code.
  void MoveTo(const Token& place) { place_ = &place; }

  std::string String(Tokens expression);
  std::int32_t Integer(Tokens expression);
  // The value of `owner::member`, where `owner` is a type; a string, or a braced list of them.
  std::string Member(Tokens owner, std::string_view member);
  std::vector<std::string> MemberList(Tokens owner, std::string_view member);
  // What a `using` or `typedef` names; nothing if `type` is not just one such name.
  Tokens Aliased(Tokens type);

 private:
  struct Context {
    std::string_view scope;
    int depth = 0;
  };
  // Code that the preprocessor was not given.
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
