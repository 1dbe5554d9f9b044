#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("operands broadcast") {
  CHECK(RunOp("Sub", {"int32[2,1] 10 20", "int32[3] 1 2 3"}) == "int32[2,3] 9 8 7 19 18 17");
  CHECK(RunOp("Mul", {"float[] 2", "float[0,3]"}) == "float[0,3]");
  CHECK(RunOp("Add", {"string[2] a _", "string[] b"}) == "string[2] ab b");
  CHECK(RunOp("Add", {"float[2] 1 2", "float[3] 1 2 3"}) ==
        "invalid: shapes [2] and [3] do not broadcast");
  CHECK_CONTAINS(RunOp("TanhGrad", {"float[2] 1 2", "float[1] 1"}),
                 "invalid: the shapes of the inputs must be equal");
}

TEST_CASE("integer arithmetic wraps and never traps") {
  CHECK(RunOp("Add", {"int8[1] 127", "int8[1] 1"}) == "int8[1] -128");
  CHECK(RunOp("Mul", {"uint16[1] 65535", "uint16[1] 65535"}) == "uint16[1] 1");
  CHECK(RunOp("Abs", {"int64[2] -9223372036854775808 -3"}) == "int64[2] -9223372036854775808 3");
  CHECK(RunOp("Div", {"int64[1] -9223372036854775808", "int64[1] -1"}) ==
        "int64[1] -9223372036854775808");
  CHECK(RunOp("FloorMod", {"int64[1] -9223372036854775808", "int64[1] -1"}) == "int64[1] 0");
  CHECK(RunOp("Pow", {"int32[3] -2 3 0", "int32[3] 3 21 0"}) == "int32[3] -8 1870418611 1");
  CHECK(RunOp("Mod", {"int32[1] 1", "int32[1] 0"}) == "invalid: integer division by zero");
  CHECK(RunOp("Reciprocal", {"int32[1] 0"}) == "invalid: integer division by zero");
  CHECK_CONTAINS(RunOp("Pow", {"int32[1] 2", "int32[1] -1"}), "invalid");
}

TEST_CASE("division truncates or floors") {
  CHECK(RunOp("Div", {"int32[2] -7 7", "int32[2] 2 -2"}) == "int32[2] -3 -3");
  CHECK(RunOp("FloorDiv", {"int32[3] -7 7 -6", "int32[3] 2 -2 2"}) == "int32[3] -4 -4 -3");
  CHECK(RunOp("Mod", {"float[2] -7 7", "float[2] 2 -2"}) == "float[2] -1 1");
  CHECK(RunOp("FloorMod", {"float[2] -7 7", "float[2] 2 -2"}) == "float[2] 1 -1");
  CHECK(RunOp("FloorDiv", {"float[1] 3", "float[1] 0.1"}) == "float[1] 30");
  CHECK(RunOp("TruncateDiv", {"float[1] -1", "float[1] 0.1"}) == "float[1] -10");
  CHECK(RunOp("TruncateDiv", {"half[1] -7", "half[1] 2"}) == "half[1] -3");
  CHECK(RunOp("Div", {"complex128[1] 1e300 1e300", "complex128[1] 1e300 -1e300"}) ==
        "complex128[1] 0 1");
}

TEST_CASE("ties round to even") {
  CHECK(RunOp("Round", {"half[5] 0.5 1.5 2.5 -2.5 3.25"}) == "half[5] 0 2 2 -2 3");
  CHECK(RunOp("Add", {"half[2] 2048 2050", "half[] 1"}) == "half[2] 2048 2052");
  CHECK(RunOp("Floor", {"double[3] -0.5 4503599627370497 inf"}) ==
        "double[3] -1 4503599627370497 inf");
}

TEST_CASE("long vectors are right at infinities") {
  CHECK(RunOp("Sqrt", {"float[8] inf 4 0 -1 inf 4 0 inf"}) == "float[8] inf 2 0 nan inf 2 0 inf");
  CHECK(RunOp("Exp", {"float[8] -inf inf 0 nan -inf inf 0 -200"}) ==
        "float[8] 0 inf 1 nan 0 inf 1 0");
  CHECK(RunOp("Sigmoid", {"double[4] -inf inf 0 -1000"}) == "double[4] 0 1 0.5 0");
  CHECK(RunOp("Rsqrt", {"bfloat16[3] 0 inf 4"}) == "bfloat16[3] inf 0 0.5");
  CHECK(RunOp("ComplexAbs", {"complex64[1] 3e30 4e30"}) == "float[1] 5e+30");
  CHECK(RunOp("Log1p", {"complex128[1] 1e-30 1e-30"}) == "complex128[1] 1e-30 1e-30");
}

TEST_CASE("NaN passes through a choice") {
  CHECK(RunOp("Maximum", {"float[3] nan 1 1", "float[3] 1 nan 2"}) == "float[3] nan nan 2");
  CHECK(RunOp("Minimum", {"half[2] nan 1", "half[2] 1 nan"}) == "half[2] nan nan");
  CHECK(RunOp("Relu6", {"float[4] nan -1 3 7"}) == "float[4] nan 0 3 6");
  CHECK(RunOp("Sign", {"double[3] nan -2 0"}) == "double[3] nan -1 0");
}

TEST_CASE("complex gradients conjugate as TensorFlow does") {
  CHECK(RunOp("SqrtGrad", {"complex64[1] 0 1", "complex64[1] 2 0"}) == "complex64[1] 0 1");
  CHECK(RunOp("SigmoidGrad", {"complex64[1] 0 1", "complex64[1] 1 0"}) == "complex64[1] 1 1");
  CHECK(RunOp("SquaredDifference", {"complex64[1] 4 4", "complex64[1] 1 0"}) ==
        "complex64[1] 25 0");
}

TEST_CASE("comparisons see values and not bits") {
  CHECK(RunOp("Equal", {"float[2] nan 0", "float[2] nan -0"}) == "bool[2] 0 1");
  CHECK(RunOp("Less", {"uint64[1] 1", "uint64[1] 18446744073709551615"}) == "bool[1] 1");
  CHECK(RunOp("Less", {"int4[2] -8 7", "int4[] 0"}) == "bool[2] 1 0");
  CHECK(RunOp("GreaterEqual", {"float8_e5m2[2] -1 2", "float8_e5m2[] 1"}) == "bool[2] 0 1");
  CHECK(RunOp("Less", {"string[2] ab b", "string[] b"}) == "bool[2] 1 0");
  CHECK(RunOp("NotEqual", {"int32[2] 1 2", "int32[3] 1 2 3"},
              {{"incompatible_shape_error", BoolAttr(false)}}) == "bool[] 1");
  CHECK(RunOp("LogicalOr", {"bool[2,1] 0 1", "bool[2] 0 1"}) == "bool[2,2] 0 1 1 1");
}

TEST_CASE("a cast rounds once, and saturates floats") {
  // Just above a tie in half, and exactly on it once rounded to float.
  CHECK(RunOp("Cast", {"double[1] 2049.0000001"}, {{"DstT", TypeAttr(pb::DT_HALF)}}) ==
        "half[1] 2050");
  CHECK(RunOp("Cast", {"float[2] 1.999 -1.999"},
              {{"DstT", TypeAttr(pb::DT_BFLOAT16)}, {"Truncate", BoolAttr(true)}}) ==
        "bfloat16[2] 1.9921875 -1.9921875");
  CHECK(RunOp("Cast", {"float[4] -2.9 1e30 -inf nan"}, {{"DstT", TypeAttr(pb::DT_INT64)}}) ==
        "int64[4] -2 9223372036854775807 -9223372036854775808 0");
  CHECK(RunOp("Cast", {"int32[2] 300 -1"}, {{"DstT", TypeAttr(pb::DT_UINT8)}}) ==
        "uint8[2] 44 255");
  CHECK(RunOp("Cast", {"float[4] 448 464 465 17"}, {{"DstT", TypeAttr(pb::DT_FLOAT8_E4M3FN)}}) ==
        "float8_e4m3fn[4] 448 448 nan 16");
  CHECK(RunOp("Cast", {"float[2] 57344 61440"}, {{"DstT", TypeAttr(pb::DT_FLOAT8_E5M2)}}) ==
        "float8_e5m2[2] 57344 inf");
  CHECK(RunOp("Cast", {"complex64[1] 2 3"}, {{"DstT", TypeAttr(pb::DT_INT32)}}) == "int32[1] 2");
  CHECK(RunOp("Cast", {"string[1] 1"}, {{"DstT", TypeAttr(pb::DT_INT32)}}) ==
        "undefined: Cast is not defined from string to int32");
}

TEST_CASE("64-bit integers that differ in bit 31 keep their order") {
  const std::string high = "int64[4] 3391999505 3391999505 3391999505 3391999505";
  const std::string low = "int64[4] 1 1 1 1";
  CHECK(RunOp("Relu", {high}) == high);
  CHECK(RunOp("Maximum", {low, high}) == high);
  CHECK(RunOp("Minimum", {low, high}) == low);
  CHECK(RunOp("Less", {low, high}) == "bool[4] 1 1 1 1");
  const std::string mixed = "int64[6] 1 1 3391999505 1 1 1";
  CHECK(RunOp("Max", {mixed, "int32[] 0"}) == "int64[] 3391999505");
  CHECK(RunOp("ArgMax", {mixed, "int32[] 0"}) == "int64[] 2");
}

TEST_CASE("a bitcast adds or drops a last axis") {
  CHECK(RunOp("Bitcast", {"float[] 1"}, {{"type", TypeAttr(pb::DT_UINT16)}}) ==
        "uint16[2] 0 16256");
  CHECK(RunOp("Bitcast", {"uint8[2] 1 2"}, {{"type", TypeAttr(pb::DT_UINT16)}}) == "uint16[] 513");
  CHECK_CONTAINS(RunOp("Bitcast", {"uint8[3] 1 2 3"}, {{"type", TypeAttr(pb::DT_UINT16)}}),
                 "invalid");
  CHECK(RunOp("Bitcast", {"uint8[3] 1 128 127"}, {{"type", TypeAttr(pb::DT_FLOAT8_E4M3FNUZ)}}) ==
        "float8_e4m3fnuz[3] 0.0009765625 nan 240");
}

}  // namespace
}  // namespace opcompat
