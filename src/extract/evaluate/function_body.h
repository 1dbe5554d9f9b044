#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "extract/evaluate/definitions.h"

namespace opcompat {

// The tokens that stand for each parameter or loop variable.
using NameBindings = std::map<std::string_view, std::vector<Token>>;

// One parameter of a function or a template.
struct CppParameter {
  // Empty if it has none.
  std::string_view name{};
  Tokens default_value{};
  bool is_string = false;
};

std::vector<CppParameter> ReadParameters(Tokens list);

// The local variables of one function, which can be replaced by their values.
class FunctionBody {
 public:
  // `for (auto variable : list)`.
  struct Loop {
    std::string_view variable;
    Tokens list, statement;
  };

  explicit FunctionBody(const Definition& function);

  // Copies a part of the body, with each local replaced by its initialiser and each parameter and
  // loop variable by its binding. A name that has neither, or that the body may change, becomes a
  // token of the kind kUnknown. Throws once the copies have used up `tokens_left`.
  std::vector<Token> Substitute(Tokens part, const NameBindings& bindings,
                                std::size_t& tokens_left) const;

  // Outermost first.
  std::vector<Loop> LoopsAround(const Token& token) const;

 private:
  struct Local {
    // The tokens in which the name means this local.
    Tokens scope;
    Tokens value{};
    bool is_const = true;
    // True for a parameter or a loop variable.
    bool is_bound = false;
  };

  void ScanStatements(Tokens rest, int depth);
  void ScanInside(Tokens statement, int depth);
  void ScanChanges(Tokens body);
  const Local* LocalAt(const Token& use) const;
  void Copy(Tokens part, const NameBindings& bindings, int depth, std::size_t& tokens_left,
            std::vector<Token>& copy) const;

  // Each name's locals are in the order of their declarations.
  std::unordered_map<std::string_view, std::vector<Local>> locals_;
  std::vector<Loop> loops_;
  std::set<const Token*> declarators_;
  // The names that are assigned to, and those that are passed to a function that could change them.
  std::set<std::string_view> assigned_, passed_;
};

}  // namespace opcompat
