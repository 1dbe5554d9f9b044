#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "extract/tokens.h"

namespace opcompat {

// Something that is named outside any function body.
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
  // The expression, the type, or the base classes.
  Tokens value{};
};

// A name as it is used: `a::B<int>::c` has the parts a, B and c.
using QualifiedName = std::vector<std::string_view>;

// Takes such a name from the front of `tokens`; it is empty if there is none.
QualifiedName TakeName(Tokens& tokens);

// The definitions in some C++, found by the shape of its statements.
class Definitions {
 public:
  // Keeps pointing into `code`, whose brackets are paired.
  explicit Definitions(Tokens code);

  // The scope of one of the code's tokens.
  const std::string& ScopeAt(const Token& token) const;

  // What `name` can mean in `scope`: the nearest definitions, else those that a base class or a
  // `using namespace` could bring in.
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
  // The scope from each of these tokens on.
  std::map<const Token*, std::string> scopes_{{nullptr, ""}};
};

}  // namespace opcompat
