#include <string>
#include <vector>

#include "base/text.h"
#include "kernels/shape_query.h"
#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// The shapes, or the refusal. Each argument holds words.
std::string Infer(const char* op, std::string_view inputs, std::string_view attrs = "") {
  const auto words = [](std::string_view text) {
    const std::vector<std::string_view> pieces = Split(text, ' ');
    return std::vector<std::string>(pieces.begin(), pieces.end());
  };
  const ShapeAnswer answer = AnswerShapeQuery(BundledOp(op), words(inputs), words(attrs));
  std::vector<std::string> shapes;
  for (const ShapeAnswer::Output& output : answer.outputs)
    shapes.push_back(DescribePartialShape(output.shape));
  return answer.refusal.value_or(Join(shapes, " "));
}

std::string QueryError(const char* op, std::string_view inputs, std::string_view attrs = "") {
  return ErrorOf([&] { Infer(op, inputs, attrs); });
}

TEST_CASE("partial shapes are parsed and printed") {
  CHECK(DescribePartialShape(ParsePartialShape(" [None, -1 ,3]")) == "[?,?,3]");
  CHECK(ParsePartialShape("[ ]").dims == Shape{});
  CHECK(!ParsePartialShape("?").dims);
  for (const char* bad : {"", "[", "2,3", "[2,,3]", "[-2]", "[1.5]", "[99999999999999999999]"}) {
    CHECK_THROWS_AS(ParsePartialShape(bad), Error);
  }
}

TEST_CASE("broadcasting keeps what is certain") {
  CHECK(Infer("Add", "[?,1,?,?] [5,1,?]") == "[?,5,?,?]");
  CHECK(Infer("Add", "[?] [0]") == "[0]");
  CHECK(Infer("Add", "? [2]") == "?");
  CHECK(Infer("AddN", "[?,2] ? [3,?]") == "[3,2]");
  CHECK(Infer("SelectV2", "? [2] [3]") == "shapes [2] and [3] do not broadcast");
  CHECK(Infer("Equal", "[?] [3]", "incompatible_shape_error=false") == "?");
}

TEST_CASE("matrix products infer their shapes") {
  CHECK(Infer("MatMul", "[?,3] [3,5]") == "[?,5]");
  CHECK(Infer("MatMul", "? [5,3]", "transpose_b=true") == "[?,5]");
  CHECK(Infer("MatMul", "[?,3] [4,5]") ==
        "the inner sizes of the product must be equal, but are 3 and 4");
  CHECK(Infer("MatMul", "[3] ?") == "input 'a' must have rank 2, but its shape is [3]");
  CHECK(Infer("BatchMatMul", "? [7,3,5]") == "[7,?,5]");
  CHECK(Infer("BatchMatMulV2", "[8,1,2,?] [4,3,5]") == "[8,4,2,5]");
}

TEST_CASE("a constant input tells more than its shape") {
  CHECK(Infer("Sum", "[2,?,4] reduction_indices=[0,-1]") == "[?]");
  CHECK(Infer("Sum", "[2,?,4] []") == "[?,?]");
  CHECK(Infer("Sum", "[2,?,4] [?]") == "?");
  CHECK(Infer("Reshape", "[4,6] shape=[-1,8]") == "[3,8]");
  CHECK(Infer("Reshape", "[?,6] shape=[-1,8]") == "[?,8]");
  CHECK(Infer("Reshape", "? [3]") == "[?,?,?]");
  CHECK(Infer("Transpose", "[?,3] perm=[1,0]") == "[3,?]");
  CHECK(Infer("ConcatV2", "[?,2] [4,3] axis=1") == "[4,5]");
  CHECK(Infer("Pad", "[?,3] paddings=[[1,1],[2,0]]") == "[?,5]");
  CHECK(Infer("Split", "split_dim=0 [6,?]", "num_split=2") == "[3,?] [3,?]");
  CHECK(Infer("GatherV2", "[9,?,4] [2,3] axis=1") == "[9,2,3,4]");
  CHECK(Infer("StridedSlice", "[?,9] begin=[0,1] end=[1,8] strides=[1,2]", "shrink_axis_mask=1") ==
        "[4]");
  CHECK(Infer("Range", "start=0 limit=1 delta=0.25") == "[4]");
  CHECK(Infer("TopKV2", "[?,9] k=2") == "[?,2] [?,2]");
}

TEST_CASE("windows infer their shapes") {
  CHECK(Infer("Conv2D", "[?,224,?,3] [7,7,3,64]", "strides=1,2,2,1 padding=SAME") ==
        "[?,112,?,64]");
  CHECK(Infer("MaxPool", "[?,8,9,9]",
              "ksize=[1,1,3,3] strides=[1,1,2,2] padding=VALID data_format=NCHW") == "[?,8,4,4]");
  CHECK(Infer("Conv2D", "[1,2,2,3] [5,5,3,1]", "strides=1,1,1,1 padding=VALID") ==
        "a window of size 5 does not fit an input of size 2");
}

TEST_CASE("shapes are not bounded by the size of a tensor that can run") {
  CHECK(Infer("MatMul", "[1000000,1000000] [1000000,1000000]") == "[1000000,1000000]");
  CHECK_CONTAINS(Infer("Tile", "[9223372036854775807] multiples=[2]"), "overflows");
}

TEST_CASE("a malformed question is an error and not a refusal") {
  CHECK(QueryError("MatMul", "[2,2]") == "MatMul takes 2 inputs (a and b), not 1");
  CHECK(QueryError("Transpose", "? order=[0]") ==
        "Transpose has no input 'order'; it has x and perm");
  CHECK(QueryError("Bitcast", "[2]", "T=float") ==
        "attr 'type' needs a value; give it with --attr name=value");
  CHECK(Infer("Bitcast", "[2]", "T=float type=DT_UINT8") == "[2,4]");
  CHECK_CONTAINS(QueryError("Pad", "? paddings=[[1],[1,2]]"),
                 "must be a number or lists of numbers");
  CHECK_CONTAINS(QueryError("MatMul", "? ?", "transpose_a=yes"), "attr 'transpose_a'");
  CHECK_CONTAINS(QueryError("ConcatV2", "values=1 ? ?"), "is a list");
  CHECK_CONTAINS(QueryError("While", "?"), "While has no shape function");
}

}  // namespace
}  // namespace opcompat
