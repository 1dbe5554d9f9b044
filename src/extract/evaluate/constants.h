#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "extract/evaluate/unit_names.h"

namespace opcompat {

// The most tokens that the functions of one file may expand to.
inline constexpr std::size_t kMaxFunctionTokens = 16 * kMebibyte;

// The body of a function, with its parameters and locals replaced by their values.
struct InlinedCall {
  std::vector<Token> body{};
  NameScope scope{};
};

// Evaluates the constant expressions used in registrations: literals, named constants, functions
// that return a constant, `+` and StrCat. The methods throw Error for any other expression.
class Constants {
 public:
  // `code` is the preprocessed form of `unit`.
  Constants(Tokens code, const SourceFile& unit, const SourceSet& sources)
      : names_(code, unit, sources) {}

  UnitNames& names() { return names_; }

  // Makes later look-ups resolve names in the scope of `place`, which is a token of `code`.
  void MoveTo(const Token& place) { place_ = &place; }
  void MoveTo(const NameScope& scope);
  NameScope Here();

  std::string String(Tokens expression);
  std::int32_t Integer(Tokens expression);
  // Evaluate `owner::member`, where `owner` is a type. Member expects a string, and MemberList a
  // braced list of strings.
  std::string Member(Tokens owner, std::string_view member);
  std::vector<std::string> MemberList(Tokens owner, std::string_view member);
  // Returns what `name` or `name()` is defined as, and no tokens unless it has exactly one
  // definition, which is of this kind.
  Tokens MeaningOf(Tokens name, Definition::Kind kind);

  // `call` is `f(arguments)` or `f<types>(arguments)`. Returns nullopt if no such function is
  // defined.
  std::optional<InlinedCall> Inline(Tokens call) { return Inline(call, {Here()}); }
  // Binds the function's parameters to the arguments of `call`. Returns nullopt if their number
  // does not fit.
  std::optional<NameBindings> Bind(const Definition& function, Tokens call) {
    return Bind(function, call, {Here()});
  }
  // See FunctionBody::Substitute.
  std::vector<Token> Substitute(const Definition& function, Tokens part,
                                const NameBindings& bindings);

 private:
  struct Context {
    NameScope scope{};
    int depth = 0;
  };

  std::string Sum(Tokens expression, Context context);
  std::string Term(Tokens term, Context context);
  std::string Named(const QualifiedName& name, Context context);
  void Append(std::string& text, std::string_view more);

  // These are in function_calls.cc.
  std::optional<InlinedCall> Inline(Tokens call, Context context);
  std::optional<NameBindings> Bind(const Definition& function, Tokens call, Context context);
  std::vector<Token> StringArgument(Tokens expression, Context context);
  std::string Returned(const InlinedCall& call, std::string_view function, int depth);

  UnitNames names_;
  // If `place_` is null, `scope_` applies.
  const Token* place_ = nullptr;
  NameScope scope_{};
  std::map<const Definition*, std::string> values_;
  std::deque<std::string> literals_;
  std::size_t bytes_made_ = 0, tokens_left_ = kMaxFunctionTokens;
};

}  // namespace opcompat
