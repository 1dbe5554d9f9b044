#include "registry/attr_value.h"

#include "pbtxt/text_reader.h"
#include "support/catch.h"

namespace opcompat {
namespace {

pb::AttrValue ParseValue(const std::string& text) {
  pb::AttrValue value;
  ParseText(text, "value", value);
  return value;
}

bool AreEqual(const std::string& a, const std::string& b) {
  return AttrValuesEqual(ParseValue(a), ParseValue(b));
}

std::string TensorOf(const std::string& dtype, const std::string& size, const std::string& values) {
  return "tensor { dtype: " + dtype + " tensor_shape { dim { size: " + size + " } } " + values +
         " }";
}

}  // namespace

TEST_CASE("floats are compared by their bits") {
  CHECK_FALSE(AreEqual("f: 0", "f: -0.0"));
  CHECK(AreEqual("f: nan", "f: nan"));
  CHECK(AreEqual("f: 0.1", "f: 0.100000001"));
}

TEST_CASE("tensors are compared by their elements") {
  CHECK(AreEqual(TensorOf("DT_INT32", "3", "int_val: [1, 2]"),
                 TensorOf("DT_INT32", "3", "int_val: [1, 2, 2]")));
  CHECK(AreEqual(TensorOf("DT_FLOAT", "4000000000", ""),
                 TensorOf("DT_FLOAT", "4000000000", "float_val: 0")));
  CHECK(AreEqual(TensorOf("DT_INT16", "1", "int_val: -1"),
                 TensorOf("DT_INT16", "1", R"(tensor_content: "\377\377")")));
  CHECK(AreEqual(TensorOf("DT_STRING", "2", "string_val: 'a'"),
                 TensorOf("DT_STRING", "2", "string_val: ['a', 'a']")));
  CHECK_FALSE(
      AreEqual(TensorOf("DT_FLOAT", "1", ""), TensorOf("DT_FLOAT", "1", "float_val: -0.0")));
  CHECK_FALSE(AreEqual(TensorOf("DT_INT32", "1", ""), TensorOf("DT_INT32", "2", "")));
  CHECK_FALSE(AreEqual(TensorOf("DT_INT32", "1", ""), TensorOf("DT_UINT32", "1", "")));
  CHECK_FALSE(
      AreEqual(TensorOf("DT_INT32", "1", "fork_val: 1"), TensorOf("DT_INT32", "1", "fork_val: 2")));
}

TEST_CASE("the attrs of a func are compared in any order") {
  const std::string a = "attr { key: 'a' value { i: 1 } }";
  const std::string b = "attr { key: 'b' value { i: 2 } }";
  CHECK(AreEqual("func { name: 'f' " + a + b + " }", "func { name: 'f' " + b + a + " }"));
  CHECK_FALSE(AreEqual("func { name: 'f' " + a + " }", "func { name: 'f' " + b + " }"));
}

TEST_CASE("values are described as people write them") {
  CHECK(DescribeAttrValue(ParseValue("list { f: [1, -0.0, 0.25, inf] }")) ==
        "[1.0, -0.0, 0.25, inf]");
  CHECK(DescribeAttrValue(ParseValue(R"(s: "a\"\n")")) == R"("a\"\n")");
  CHECK(DescribeAttrValue(ParseValue("shape { dim { size: -1 } dim { size: 3 } }")) == "[?,3]");
  CHECK(DescribeAttrValue(ParseValue("list { type: [DT_HALF, DT_POSIT8] }")) == "[half, posit8]");
}

}  // namespace opcompat
