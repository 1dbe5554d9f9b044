#include "registry/validity.h"

#include "support/catch.h"

namespace opcompat {
namespace {

std::string FaultsOf(const std::string& text) {
  std::string messages;
  for (const Finding& finding : FindInvalidParts(MakeOpEntry(ParseOp(text), {})))
    messages += finding.message;
  return messages;
}

std::string FaultsOfFoo(const std::string& parts) { return FaultsOf("name: 'Foo' " + parts); }

}  // namespace

TEST_CASE("op names are capitalised words or internal") {
  for (const std::string name : {"A", "Conv2D_x", "Addons>Gelu", "_anything goes"}) {
    CHECK(FaultsOf("name: '" + name + "'").empty());
  }
  for (const std::string name : {"foo", "Addons>gelu", "Addons>", "A.B", "A>>B"}) {
    CHECK(FaultsOf("name: '" + name + "'") == "the name is not in CamelCase");
  }
  CHECK(FaultsOf("") == "the op has no name");
}

TEST_CASE("each way for an attr to be invalid is named") {
  const auto attr = [](const std::string& fields) {
    return FaultsOfFoo("attr { name: 'a' " + fields + " }");
  };
  CHECK(FaultsOfFoo("attr { name: 'float32' type: 'int' }") ==
        "attr 'float32' is named like a dtype");
  CHECK(attr("type: 'list(int'") == "attr 'a' has the unknown type 'list(int'");
  CHECK(attr("type: 'float' has_minimum: true") ==
        "attr 'a' has a minimum, which only ints and lists can");
  CHECK(attr("type: 'list(int)' has_minimum: true minimum: -1") ==
        "attr 'a' has a negative minimum length");
  CHECK(attr("type: 'int' minimum: 1") == "attr 'a' has a minimum without has_minimum");
  CHECK(attr("type: 'int' default_value { f: 1 }") ==
        "attr 'a' has a default that is of type float, not of type int");
  CHECK(attr("type: 'int' default_value {}") ==
        "attr 'a' has a default that is empty, not of type int");
  CHECK(attr("type: 'list(int)' default_value {}").empty());
  CHECK(attr("type: 'int' has_minimum: true minimum: 2 default_value { i: 1 }") ==
        "attr 'a' has a default that is 1, below the minimum 2");
  CHECK(attr("type: 'string' allowed_values { list { s: 'A' } } default_value { s: 'B' }") ==
        "attr 'a' has a default that is \"B\", which is not among [\"A\"]");
  CHECK(attr("type: 'type' allowed_values { list { type: DT_POSIT_REF } }") ==
        "attr 'a' has a set of allowed values that contains DT_POSIT_REF, which is not a valid "
        "dtype for an attr");
  CHECK(attr("type: 'type' allowed_values { list { type: DT_POSIT } } default_value { type: "
             "DT_POSIT }")
            .empty());
}

TEST_CASE("each way for an arg to be invalid is named") {
  const auto input = [](const std::string& fields) {
    return FaultsOfFoo("attr { name: 'k' type: 'int' } input_arg { name: 'x' " + fields + " }");
  };
  CHECK(input("") == "input 'x' has no type");
  CHECK(input("type: DT_FLOAT type_attr: 'T'") ==
        "input 'x' has more than one of type, type_attr and type_list_attr");
  CHECK(input("type_list_attr: 'T' number_attr: 'k'") ==
        "input 'x' has both number_attr and type_list_attr");
  CHECK(input("type: DT_FLOAT_REF") == "input 'x' has type DT_FLOAT_REF; use is_ref instead");
  CHECK(input("type_attr: 'T'") == "input 'x' refers to attr 'T', which does not exist");
  CHECK(input("type_attr: 'k'") == "input 'x' needs attr 'k' to be of type type, not int");
  CHECK(input("type: DT_FLOAT number_attr: 'k'") ==
        "input 'x' has attr 'k' as its length, which needs a minimum of 0 or more");
  CHECK(input("type: DT_FLOAT } output_arg { name: 'x' type: DT_FLOAT") ==
        "output 'x' has the name of another attr or arg");
}

}  // namespace opcompat
