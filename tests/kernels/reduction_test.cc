#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("reductions run along the given axes") {
  CHECK(RunOp("Sum", {"int32[2,3] 1 2 3 4 5 6", "int32[] 0"}) == "int32[3] 5 7 9");
  CHECK(RunOp("Prod", {"int32[2,3] 1 2 3 4 5 6", "int32[1] -1"}, {{"keep_dims", BoolAttr(true)}}) ==
        "int32[2,1] 6 120");
  CHECK(RunOp("Max", {"qint8[2,2] -1 -2 -4 -3", "int64[2] 0 1"}) == "qint8[] -1");
  CHECK(RunOp("Min", {"float[2,2] 1 nan 3 2", "int32[] 1"}) == "float[2] nan 2");
  CHECK(RunOp("All", {"bool[2,2] 1 0 1 1", "int32[] 1"}) == "bool[2] 0 1");
  CHECK(RunOp("Sum", {"float[2] 1 2", "int32[2] 0 -1"}) == "invalid: axis 0 is named twice");
  CHECK(RunOp("ArgMax", {"int32[2,3] 1 5 5 7 2 7", "int32[] 1"}) == "int64[2] 1 0");
}

TEST_CASE("an empty reduction gives its identity") {
  CHECK(RunOp("Max", {"int8[0]", "int32[] 0"}) == "int8[] -128");
  CHECK(RunOp("Min", {"half[0]", "int32[] 0"}) == "half[] inf");
  CHECK(RunOp("Prod", {"float[0]", "int32[] 0"}) == "float[] 1");
  CHECK(RunOp("Mean", {"float[0]", "int32[] 0"}) == "float[] nan");
  CHECK(RunOp("Any", {"bool[0]", "int32[] 0"}) == "bool[] 0");
  CHECK(RunOp("ArgMin", {"float[0]", "int32[] 0"}) == "invalid: axis 0 of shape [0] is empty");
}

TEST_CASE("sums are accumulated in a wider type") {
  CHECK(RunOp("Sum", {"half[5] 2048 1 1 1 1", "int32[] 0"}) == "half[] 2052");
  CHECK(RunOp("AddN", {"bfloat16[] 256", "bfloat16[] 1", "bfloat16[] 1"}) == "bfloat16[] 258");
  CHECK(RunOp("MatMul", {"half[1,3] 2048 1 1", "half[3,1] 1 1 1"}) == "half[1,1] 2050");
  CHECK(RunOp("Mean", {"int64[2] 9223372036854775807 9223372036854775807", "int32[] 0"}) ==
        "int64[] 9223372036854775807");
  CHECK(RunOp("Mean", {"int8[2] -3 -4", "int32[] 0"}) == "int8[] -3");
}

TEST_CASE("a segment with no rows sums to zero") {
  CHECK(RunOp("SegmentSum", {"int32[3] 1 2 4", "int32[3] 0 0 2"}) == "int32[3] 3 0 4");
  CHECK(RunOp("SegmentSum", {"int32[2] 1 2", "int32[2] 1 0"}) ==
        "invalid: segment ids must be sorted");
}

TEST_CASE("matrix products transpose, conjugate and broadcast") {
  CHECK(RunOp("MatMul", {"int32[2,2] 1 2 3 4", "int32[2,1] 1 10"}) == "int32[2,1] 21 43");
  CHECK(RunOp("MatMul", {"int32[2,2] 1 2 3 4", "int32[2,1] 1 10"},
              {{"transpose_a", BoolAttr(true)}}) == "int32[2,1] 31 42");
  CHECK(RunOp("MatMul", {"complex64[1,1] 0 1", "complex64[1,1] 0 1"},
              {{"transpose_b", BoolAttr(true)}}) == "complex64[1,1] -1 0");
  CHECK(RunOp("BatchMatMul", {"complex64[1,1] 0 1", "complex64[1,1] 0 1"},
              {{"adj_y", BoolAttr(true)}}) == "complex64[1,1] 1 0");
  CHECK(RunOp("BatchMatMulV2", {"float[2,1,1] 2 3", "float[1,2] 1 10"}) ==
        "float[2,1,2] 2 20 3 30");
  CHECK(RunOp("SparseMatMul", {"bfloat16[1,1] 3", "float[1,1] 1001"}) == "float[1,1] 3003");
  CHECK(RunOp("MatMul", {"float[1,0]", "float[0,2]"}) == "float[1,2] 0 0");
}

}  // namespace
}  // namespace opcompat
