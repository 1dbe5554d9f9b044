#include "extract/evaluate/definitions.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/limits.h"

namespace opcompat {
namespace {

using Kind = Definition::Kind;

// Returns the index of the first `text` token outside brackets, or `tokens.size()` if there is
// none.
std::size_t IndexOutside(Tokens tokens, std::string_view text, std::size_t from = 0) {
  while (from < tokens.size() && tokens[from].text != text) from = After(tokens, from);
  return std::min(from, tokens.size());
}

// Returns the tokens after the `>` that matches the `<` at the start of `tokens`.
Tokens AfterAngles(Tokens tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); i = After(tokens, i)) {
    depth += static_cast<int>(tokens[i].text == "<") - static_cast<int>(tokens[i].text == ">");
    if (depth == 0) return tokens.subspan(i + 1);
  }
  return {};
}

// Drops what can precede a declaration: access labels, template heads and missing-include markers.
Tokens WithoutPreamble(Tokens head) {
  while (!head.empty()) {
    if (head[0].kind == Token::Kind::kMissingInclude) {
      head = head.subspan(1);
    } else if (IsAt(head, 1, ":")) {
      head = head.subspan(2);
    } else if (head[0].text == "template" && IsAt(head, 1, "<")) {
      head = AfterAngles(head.subspan(1));
    } else {
      break;
    }
  }
  return head;
}

// The `typename T` of a declaration that starts with `template <typename T>`.
Tokens TemplateParameters(Tokens head) {
  const std::size_t keyword = IndexOutside(head, "template");
  if (!IsAt(head, keyword + 1, "<")) return {};
  const Tokens angles = head.subspan(keyword + 1);
  const std::size_t rest = AfterAngles(angles).size();
  return rest == 0 ? Tokens() : angles.subspan(1, angles.size() - rest - 2);
}

// The last name that is outside brackets and template arguments.
QualifiedName LastName(Tokens tokens) {
  QualifiedName last;
  while (!tokens.empty()) {
    QualifiedName name = TakeName(tokens);
    if (name.empty() && !tokens.empty()) {
      tokens = tokens.subspan(std::min(After(tokens, 0), tokens.size()));
    } else if (name != QualifiedName{"final"}) {
      last = std::move(name);
    }
  }
  return last;
}

std::string ScopeText(std::span<const std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text.append("::").append(part);
  return text;
}

std::string Qualifier(const QualifiedName& name) {
  return ScopeText(std::span(name).first(name.size() - 1));
}

}  // namespace

QualifiedName TakeName(Tokens& tokens) {
  QualifiedName name;
  for (std::size_t at = IsAt(tokens, 0, "::") ? 1 : 0; at < tokens.size() && tokens[at].IsName();
       at = 1) {
    name.push_back(tokens[at].text);
    tokens = tokens.subspan(at + 1);
    if (IsAt(tokens, 0, "<")) tokens = AfterAngles(tokens);
    if (!IsAt(tokens, 0, "::")) break;
  }
  return name;
}

Definitions::Definitions(Tokens code) { ScanBlock(code, {}); }

void Definitions::ScanBlock(Tokens code, const Block& block) {
  // Every definition stores a copy of its scope's name, so skip scopes with extremely long names.
  constexpr std::size_t kMaxScopeBytes = 1000;
  if (block.depth > kMaxNesting || block.scope.size() > kMaxScopeBytes) return;
  scopes_[code.data()] = block.scope;
  std::size_t start = 0;
  for (std::size_t i = 0; i < code.size(); i = After(code, i)) {
    const std::optional<Tokens> body = Enclosed(code, i, "{");
    const bool is_initialiser = body && i > 0 && code[i - 1].text == "=";
    if (code[i].text != ";" && (!body || is_initialiser)) continue;
    const Tokens head = code.subspan(start, i - start);
    start = After(code, i);
    if (body) {
      ScanBraces(head, *body, block);
      scopes_[code.data() + start] = block.scope;
    } else {
      ScanStatement(WithoutPreamble(head), block);
    }
  }
}

void Definitions::ScanStatement(Tokens statement, const Block& block) {
  if (statement.size() < 3) return;
  AddLambdas(statement);
  const std::size_t equals = IndexOutside(statement, "="), call = IndexOutside(statement, "(");
  if (statement[0].text == "typedef") {
    Add(Kind::kAlias, statement.last(1), statement.subspan(1, statement.size() - 2), block);
  } else if (equals < statement.size()) {
    Add(statement[0].text == "using" ? Kind::kAlias : Kind::kValue, statement.first(equals),
        statement.subspan(equals + 1), block);
  } else if (const auto value = Enclosed(statement, call);
             call > 1 && value && !value->empty() && value->front().IsString() &&
             After(statement, call) == statement.size()) {
    Add(Kind::kValue, statement.first(call), *value, block);
  }
}

void Definitions::ScanBraces(Tokens whole_head, Tokens body, const Block& block) {
  const Tokens head = WithoutPreamble(whole_head);
  const std::size_t keyword = IndexOutside(head, "namespace"), call = IndexOutside(head, "(");
  if (keyword < head.size()) {
    ScanBlock(body, {block.scope + ScopeText(LastName(head.subspan(keyword + 1))), false,
                     block.depth + 1});
  } else if (IsAt(head, 0, "extern") && head.back().IsString()) {
    ScanBlock(body, {block.scope, false, block.depth + 1});
  } else if (IsAt(head, 0, "class") || IsAt(head, 0, "struct")) {
    const Tokens declarator = head.first(IndexOutside(head, ":"));
    Add(Kind::kClass, declarator, head.subspan(declarator.size()), block);
    ScanBlock(body, {block.scope + ScopeText(LastName(declarator)), true, block.depth + 1});
  } else if (call == head.size()) {
    if (IndexOutside(head, "enum") < head.size()) return;
    Add(Kind::kValue, head, body, block);
    AddLambdas(body);
  } else if (IsAt(head, call + 1, ")") && IsAt(body, 0, "return") &&
             IndexOutside(body, ";") + 1 == body.size()) {
    Add(Kind::kValue, head.first(call), body.subspan(1, body.size() - 2), block);
  } else if (Definition* function = Add(Kind::kFunction, head.first(call), body, block)) {
    function->parameters = Enclosed(head, call).value_or(Tokens());
    function->template_parameters = TemplateParameters(whole_head);
    function->is_static = !block.is_class && IndexOutside(head, "static") < head.size();
    functions_[body.data()] = *function;
  }
}

void Definitions::AddLambdas(Tokens code) {
  if (std::ranges::find(code, ";", &Token::text) != code.end())
    functions_[code.data()] = {.kind = Kind::kFunction, .file = this, .value = code};
}

Definition* Definitions::Add(Kind kind, Tokens declarator, Tokens value, const Block& block) {
  const QualifiedName name = LastName(declarator);
  if (name.empty()) return nullptr;
  return &by_name_[name.back()].emplace_back(Definition{kind, name.back(),
                                                        block.scope + Qualifier(name), this,
                                                        block.is_class || name.size() > 1, value});
}

NameScope Definitions::ScopeAt(const Token& token) const {
  return {std::prev(scopes_.upper_bound(&token))->second, this};
}

const Definition* Definitions::FunctionAround(const Token& token) const {
  const auto after = functions_.upper_bound(&token);
  if (after == functions_.begin()) return nullptr;
  const Definition& function = std::prev(after)->second;
  return &token < function.value.data() + function.value.size() ? &function : nullptr;
}

std::vector<const Definition*> Definitions::Find(const QualifiedName& name,
                                                 std::string_view scope) const {
  const auto candidates = name.empty() ? by_name_.end() : by_name_.find(name.back());
  if (candidates == by_name_.end()) return {};
  const std::string qualifier = Qualifier(name);
  std::vector<const Definition*> found;
  for (std::string_view outer = scope;; outer = outer.substr(0, outer.rfind("::"))) {
    const std::string wanted = std::string(outer) + qualifier;
    for (const Definition& definition : candidates->second) {
      if (definition.scope == wanted) found.push_back(&definition);
    }
    if (!found.empty()) return found;
    if (outer.empty()) break;
  }
  for (const Definition& definition : candidates->second) {
    const bool can_be_meant =
        qualifier.empty() ? !definition.is_member : definition.scope.ends_with(qualifier);
    if (can_be_meant) found.push_back(&definition);
  }
  return found.empty() && name.size() > 1 ? FindInherited(name, scope) : found;
}

// Searches breadth-first through every class that the qualifier's aliases and base classes mention.
// That includes template arguments, because a TFLite op shim exposes the members of its op that
// way.
std::vector<const Definition*> Definitions::FindInherited(const QualifiedName& name,
                                                          std::string_view scope) const {
  std::vector<std::pair<std::string_view, std::string_view>> queue{{name[name.size() - 2], scope}};
  std::set<const Definition*> seen;
  std::vector<const Definition*> found;
  for (std::size_t next = 0; next < queue.size() && found.empty(); ++next) {
    const auto [type_name, used_in] = queue[next];
    for (const Definition* type : Find({type_name}, used_in)) {
      const bool is_type = type->kind == Kind::kClass || type->kind == Kind::kAlias;
      if (!is_type || !seen.insert(type).second) continue;
      const std::string inside = type->scope + "::" + std::string(type_name);
      for (const Definition& member : by_name_.at(name.back())) {
        if (member.scope == inside) found.push_back(&member);
      }
      for (const Token& token : type->value) queue.emplace_back(token.text, type->scope);
    }
  }
  return found;
}

}  // namespace opcompat
