#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "extract/text/tokens.h"

namespace opcompat {

// A constant, function, alias or class that is defined outside any function body.
struct Definition {
  enum class Kind {
    // A variable with an initialiser, or a function whose body is one `return`.
    kValue,
    // A function with no parameters and any other body.
    kCode,
    // A `using` or a `typedef`.
    kAlias,
    kClass,
  };

  Kind kind = Kind::kValue;
  // The namespaces and classes around it, as "::a::B".
  std::string scope{};
  bool is_member = false;
  // The expression of a kValue, the aliased type of a kAlias, or the base classes of a kClass.
  Tokens value{};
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

  // The scope of one of the code's tokens.
  const std::string& ScopeAt(const Token& token) const;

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
  void ScanBraces(Tokens head, Tokens body, const Block& block);
  // `declarator` ends with the name.
  void Add(Definition::Kind kind, Tokens declarator, Tokens value, const Block& block);
  std::vector<const Definition*> FindInherited(const QualifiedName& name,
                                               std::string_view scope) const;

  std::unordered_map<std::string_view, std::vector<Definition>> by_name_;
  // Maps each token at which the scope changes to the new scope.
  std::map<const Token*, std::string> scopes_{{nullptr, ""}};
};

}  // namespace opcompat
