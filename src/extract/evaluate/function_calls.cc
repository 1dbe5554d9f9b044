// The part of Constants that follows calls into the functions that a file defines.

#include <algorithm>

#include "base/error.h"
#include "extract/evaluate/constants.h"
#include "extract/evaluate/statements.h"

namespace opcompat {
namespace {

// The `a, b` of `f<a, b>`, which is all of `callee`.
Tokens TemplateArguments(Tokens callee) {
  int depth = 0;
  for (std::size_t i = callee.size(); i-- > 0;) {
    depth += static_cast<int>(callee[i].text == ">") - static_cast<int>(callee[i].text == "<");
    if (depth > 0) continue;
    return callee[i].text == "<" && i + 1 < callee.size()
               ? callee.subspan(i + 1, callee.size() - i - 2)
               : Tokens();
  }
  return {};
}

}  // namespace

std::vector<Token> Constants::Substitute(const Definition& function, Tokens part,
                                         const NameBindings& bindings) {
  return names_.BodyOf(function).Substitute(part, bindings, tokens_left_);
}

// A string is worked out in the caller's scope, since its names may mean something else in the
// function. If that fails it is passed on as it is written, since the function may not need it.
std::vector<Token> Constants::StringArgument(Tokens expression, Context context) try {
  Token literal = expression[0];
  literal.text = literals_.emplace_back(StringLiteral(Sum(expression, context)));
  literal.kind = Token::Kind::kString;
  return {literal};
} catch (const Error&) {
  return {expression.begin(), expression.end()};
}

std::optional<NameBindings> Constants::Bind(const Definition& function, Tokens call,
                                            Context context) {
  Tokens rest = call;
  TakeName(rest);
  const std::optional<Tokens> enclosed = Enclosed(rest, 0);
  if (!enclosed) return std::nullopt;
  const std::vector<Tokens> arguments = SplitAt(*enclosed, ",");
  const std::vector<CppParameter> parameters = ReadParameters(function.parameters);
  if (arguments.size() > parameters.size()) return std::nullopt;
  NameBindings bindings;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Tokens value = i < arguments.size() ? arguments[i] : parameters[i].default_value;
    if (value.empty()) return std::nullopt;
    bindings[parameters[i].name] = parameters[i].is_string
                                       ? StringArgument(value, context)
                                       : std::vector<Token>(value.begin(), value.end());
  }
  // A template parameter that the compiler would deduce stays unknown.
  const std::vector<Tokens> types =
      SplitAt(TemplateArguments(call.first(call.size() - rest.size())), ",");
  const std::vector<CppParameter> type_parameters = ReadParameters(function.template_parameters);
  for (std::size_t i = 0; i < type_parameters.size(); ++i) {
    const Tokens value = i < types.size() ? types[i] : type_parameters[i].default_value;
    if (!value.empty()) bindings[type_parameters[i].name].assign(value.begin(), value.end());
  }
  return bindings;
}

std::optional<InlinedCall> Constants::Inline(Tokens call, Context context) {
  Tokens rest = call;
  const QualifiedName name = TakeName(rest);
  std::optional<InlinedCall> inlined;
  for (const Definition* function : names_.Find(name, context.scope)) {
    if (function->kind != Definition::Kind::kFunction) continue;
    const std::optional<NameBindings> bindings = Bind(*function, call, context);
    if (!bindings) continue;
    if (inlined) throw Error("{}() has several definitions", name.back());
    inlined = InlinedCall{Substitute(*function, function->value, *bindings), function->Inside()};
  }
  return inlined;
}

std::string Constants::Returned(const InlinedCall& call, std::string_view function, int depth) {
  const std::vector<Tokens> run = StatementsThatRun(call.body);
  const auto declares = [](Tokens statement) { return ReadDeclaration(statement).has_value(); };
  if (run.empty() || run.back().size() < 3 || run.back()[0].text != "return" ||
      HasUnknown(run.back()) || !std::all_of(run.begin(), run.end() - 1, declares)) {
    throw Error(
        "cannot work out {}() without running the code; let it only declare constants and return",
        function);
  }
  return Sum(run.back().subspan(1, run.back().size() - 2), {call.scope, depth});
}

}  // namespace opcompat
