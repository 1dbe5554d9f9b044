#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "extract/text/tokens.h"

namespace opcompat {

class Definitions;

// Where a name is used.
struct NameScope {
  // The namespaces and classes around it, as "::a::B".
  std::string_view name{};
  // The definitions of its file.
  const Definitions* file = nullptr;
};

// A constant, function, alias or class that is defined outside any function body.
struct Definition {
  enum class Kind {
    // A variable with an initialiser, or a function with no parameters whose body is one `return`.
    kValue,
    // Any other function.
    kFunction,
    // A `using` or a `typedef`.
    kAlias,
    kClass,
  };

  Kind kind = Kind::kValue;
  std::string_view name{};
  // The namespaces and classes around it, as "::a::B".
  std::string scope{};
  const Definitions* file = nullptr;
  bool is_member = false;
  // The expression of a kValue, the body of a kFunction, the aliased type of a kAlias, or the base
  // classes of a kClass.
  Tokens value{};
  // Only for a kFunction, without their brackets.
  Tokens parameters{}, template_parameters{};
  // True for a kFunction that no other file can call.
  bool is_static = false;

  NameScope Inside() const { return {scope, file}; }
};

// A name as it is used: `a::B<int>::c` has the parts a, B and c.
using QualifiedName = std::vector<std::string_view>;

// Consumes a qualified name from the front of `tokens`. The result is empty if there is none.
QualifiedName TakeName(Tokens& tokens);

// An index of the definitions in C++ code. It recognises statements by pattern, without a full
// parser.
class Definitions {
 public:
  // `code` must outlive this object, and PairBrackets must have been run on it.
  explicit Definitions(Tokens code);
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  // The scope of one of the code's tokens.
  NameScope ScopeAt(const Token& token) const;
  // The function whose body has the token, or null. A variable's initialiser, which may hold a
  // lambda, counts as a function with no name.
  const Definition* FunctionAround(const Token& token) const;

  // Returns the definitions that `name` can refer to in `scope`: those in the nearest enclosing
  // scope, or else those that a base class or a `using namespace` could make visible.
  std::vector<const Definition*> Find(const QualifiedName& name, std::string_view scope) const;

 private:
  struct Block {
    std::string scope{};
    bool is_class = false;
    int depth = 0;
  };

  void ScanBlock(Tokens code, const Block& block);
  void ScanStatement(Tokens statement, const Block& block);
  void ScanBraces(Tokens whole_head, Tokens body, const Block& block);
  // Records an initialiser as a function with no name, if it has statements in it.
  void AddLambdas(Tokens code);
  // `declarator` ends with the name. Returns null if it has none.
  Definition* Add(Definition::Kind kind, Tokens declarator, Tokens value, const Block& block);
  std::vector<const Definition*> FindInherited(const QualifiedName& name,
                                               std::string_view scope) const;

  std::unordered_map<std::string_view, std::vector<Definition>> by_name_;
  // Maps each token at which the scope changes to the new scope.
  std::map<const Token*, std::string> scopes_{{nullptr, ""}};
  // By the first token of the body.
  std::map<const Token*, Definition> functions_;
};

}  // namespace opcompat
