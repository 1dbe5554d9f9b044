#include "extract/evaluate/function_body.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "extract/evaluate/statements.h"

namespace opcompat {
namespace {

bool IsWithinTokens(const Token& token, Tokens tokens) {
  return &token >= tokens.data() && &token < tokens.data() + tokens.size();
}

// Whether the name at `index` belongs to an object or a namespace, as in `a.name` and `a::name`.
bool IsQualifiedAt(Tokens tokens, std::size_t index) {
  return index > 0 &&
         (tokens[index - 1].text == "." || tokens[index - 1].text == "::" ||
          (index > 1 && tokens[index - 2].text == "-" && tokens[index - 1].text == ">"));
}

// Whether the variable at `index` is written to, or has its address taken.
bool IsChangedAt(Tokens tokens, std::size_t index) {
  static const std::set<std::string_view> kReaders{"c_str", "data", "size", "length", "get"};
  const auto text = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  const std::string_view before = text(index - 1), next = text(index + 1), last = text(index + 2);
  if (next == "=") return last != "=";
  if (next == ".") return !kReaders.contains(last);
  const bool is_operator = next.size() == 1 && next.find_first_of("+-*|") == 0;
  const bool is_stepped = (before == "+" || before == "-") && text(index - 2) == before;
  return next == "[" || before == "&" || is_stepped ||
         (is_operator && (last == "=" || last == next));
}

bool NamesStringType(const Token& token) {
  return token.text == "char" || token.text == "string" || token.text == "string_view" ||
         token.text == "StringPiece";
}

// The objects that TensorFlow makes, such as builders, keep their names.
bool MakesTensorFlowObject(Tokens value) {
  return std::ranges::any_of(value,
                             [](const Token& token) { return token.text.starts_with("TF_New"); });
}

}  // namespace

std::vector<CppParameter> ReadParameters(Tokens list) {
  std::vector<CppParameter> parameters;
  if (list.size() == 1 && list[0].text == "void") return parameters;
  for (const Tokens piece : SplitAt(list, ",")) {
    const std::vector<Tokens> sides = SplitAt(piece, "=");
    const Tokens head = sides.empty() ? piece : sides[0];
    const Tokens named(head.begin(), std::ranges::find(head, "[", &Token::text));
    parameters.push_back({named.size() > 1 && named.back().IsName() ? named.back().text : "",
                          sides.size() == 2 ? sides[1] : Tokens(),
                          std::ranges::any_of(named, NamesStringType)});
  }
  return parameters;
}

FunctionBody::FunctionBody(const Definition& function) {
  for (const Tokens list : {function.template_parameters, function.parameters}) {
    for (const CppParameter& parameter : ReadParameters(list))
      locals_[parameter.name].push_back({.scope = function.value, .is_bound = true});
  }
  ScanStatements(function.value, 0);
  for (auto& [name, locals] : locals_)
    std::ranges::stable_sort(locals, {}, [](const Local& local) { return local.scope.data(); });
  ScanChanges(function.value);
}

void FunctionBody::ScanStatements(Tokens rest, int depth) {
  while (!rest.empty() && depth < kMaxNesting) {
    const Tokens statement = TakeStatement(rest);
    if (const std::optional<LocalDeclaration> local = ReadDeclaration(statement)) {
      declarators_.insert(local->name);
      if (!MakesTensorFlowObject(local->value))
        locals_[local->name->text].push_back({rest, local->value, local->is_const});
    }
    ScanInside(statement, depth);
  }
}

// Finds the blocks, loops and lambdas of one statement.
void FunctionBody::ScanInside(Tokens statement, int depth) {
  for (std::size_t i = 0; i < statement.size(); ++i) {
    const std::optional<Tokens> header = Enclosed(statement, i + 1);
    if (const std::optional<Tokens> block = Enclosed(statement, i, "{")) {
      ScanStatements(*block, depth + 1);
      i = After(statement, i) - 1;
    } else if (header && statement[i].text == "]") {
      for (const CppParameter& parameter : ReadParameters(*header))
        locals_[parameter.name].push_back({statement.subspan(After(statement, i + 1))});
    } else if (header && !header->empty() && statement[i].text == "for") {
      const std::vector<Tokens> sides = SplitAt(*header, ":");
      const Tokens variable = SplitAt(*header, sides.size() == 2 ? ":" : "=")[0];
      if (variable.empty()) continue;
      const Tokens inside = statement.subspan(After(statement, i + 1));
      declarators_.insert(&variable.back());
      locals_[variable.back().text].push_back({.scope = inside, .is_bound = sides.size() == 2});
      if (sides.size() == 2) loops_.push_back({variable.back().text, sides[1], inside});
    }
  }
}

void FunctionBody::ScanChanges(Tokens body) {
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!body[i].IsName() || declarators_.contains(&body[i])) continue;
    if (!IsQualifiedAt(body, i) && IsChangedAt(body, i)) assigned_.insert(body[i].text);
    const bool only_reads = body[i].text.starts_with("TF_") || body[i].text == "StrCat" ||
                            body[i].text == "to_string" || body[i].text == "if";
    const std::optional<Tokens> arguments = Enclosed(body, i + 1);
    if (!arguments || only_reads) continue;
    for (const Tokens argument : SplitAt(*arguments, ",")) {
      if (argument.size() == 1) passed_.insert(argument[0].text);
    }
  }
}

const FunctionBody::Local* FunctionBody::LocalAt(const Token& use) const {
  const auto named = locals_.find(use.text);
  if (named == locals_.end() || declarators_.contains(&use)) return nullptr;
  const std::vector<Local>& locals = named->second;
  auto after = std::ranges::upper_bound(locals, &use, {},
                                        [](const Local& local) { return local.scope.data(); });
  while (after != locals.begin()) {
    if (IsWithinTokens(use, (--after)->scope)) return &*after;
  }
  return nullptr;
}

void FunctionBody::Copy(Tokens part, const NameBindings& bindings, int depth,
                        std::size_t& tokens_left, std::vector<Token>& copy) const {
  const auto spend = [&](std::size_t count) {
    if (count > tokens_left) {
      tokens_left = 0;
      throw Error("the file's functions expand past the limit");
    }
    tokens_left -= count;
  };
  spend(part.size());
  for (std::size_t i = 0; i < part.size(); ++i) {
    const Token& token = part[i];
    const Local* local = token.IsName() && !IsQualifiedAt(part, i) ? LocalAt(token) : nullptr;
    const bool is_steady = local != nullptr && !assigned_.contains(token.text) &&
                           (local->is_const || !passed_.contains(token.text));
    if (is_steady && local->is_bound && bindings.contains(token.text)) {
      const std::vector<Token>& value = bindings.at(token.text);
      spend(value.size());
      copy.insert(copy.end(), value.begin(), value.end());
    } else if (is_steady && !local->value.empty() && depth < kMaxNesting) {
      Copy(local->value, bindings, depth + 1, tokens_left, copy);
    } else {
      copy.push_back(token);
      if (local != nullptr) copy.back().kind = Token::Kind::kUnknown;
    }
  }
}

std::vector<Token> FunctionBody::Substitute(Tokens part, const NameBindings& bindings,
                                            std::size_t& tokens_left) const {
  std::vector<Token> copy;
  Copy(part, bindings, 0, tokens_left, copy);
  for (Token& token : copy) token.reach = 0;
  PairBrackets(copy);
  return copy;
}

std::vector<FunctionBody::Loop> FunctionBody::LoopsAround(const Token& token) const {
  std::vector<Loop> around = loops_;
  std::erase_if(around, [&](const Loop& loop) { return !IsWithinTokens(token, loop.statement); });
  return around;
}

}  // namespace opcompat
