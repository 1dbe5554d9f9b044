#include <cmath>
#include <string>

#include "registry/dtype.h"
#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

DtypeSupport::Status StatusOf(const char* op, const char* attr, pb::DataType dtype) {
  return FindDtypeSupport(BundledOp(op), attr, dtype).status;
}

pb::OpDef UnaryOpWith(const std::string& name, const std::string& more) {
  return ParseOp("name: '" + name + R"('
      input_arg { name: 'x' type_attr: 'T' } output_arg { name: 'y' type_attr: 'T' }
      attr { name: 'T' type: 'type' })" +
                 more);
}

TEST_CASE("a dtype runs, has no meaning, or has no kernel") {
  using enum DtypeSupport::Status;
  CHECK(StatusOf("Pow", "T", pb::DT_UINT64) == kRuns);
  CHECK(StatusOf("Diag", "T", pb::DT_STRING) == kRuns);
  CHECK(StatusOf("Sum", "Tidx", pb::DT_UINT8) == kRuns);
  CHECK(StatusOf("Sqrt", "T", pb::DT_STRING) == kUndefined);
  CHECK(StatusOf("Less", "T", pb::DT_COMPLEX64) == kUndefined);
  CHECK(StatusOf("FloorDiv", "T", pb::DT_COMPLEX128) == kUndefined);
  CHECK(StatusOf("Sum", "Tidx", pb::DT_FLOAT) == kUndefined);
  CHECK(StatusOf("Sum", "T", pb::DT_QINT8) == kNoKernel);
  CHECK(StatusOf("Reshape", "T", pb::DT_RESOURCE) == kNoKernel);
  CHECK(StatusOf("Sqrt", "T", static_cast<pb::DataType>(77)) == kNoKernel);
  CHECK(StatusOf("While", "T", pb::DT_FLOAT) == kNoKernel);
  CHECK(RunOp("Sqrt", {"string[] a"}) ==
        "undefined: Sqrt is defined only on floating-point and complex numbers, not on string");
  CHECK(RunOp("Neg", {"qint8[] 1"}) ==
        "no kernel: arithmetic on qint8 needs a scale, which the op does not take");
}

TEST_CASE("defaults come from the OpDef under test") {
  const pb::OpDef op =
      UnaryOpWith("LeakyRelu", "attr { name: 'alpha' type: 'float' default_value { f: 0.5 } }");
  CHECK(RunOp(op, {"float[] -4"}) == "float[] -2");
  CHECK(RunOp(UnaryOpWith("LeakyRelu", "attr { name: 'alpha' type: 'float' }"), {"float[] -4"}) ==
        "invalid: attr 'alpha' needs a value");
}

TEST_CASE("an older OpDef runs without the later attrs and inputs") {
  const pb::OpDef to_depth = UnaryOpWith("SpaceToDepth", "attr { name: 'block_size' type: 'int' }");
  CHECK(RunOp(to_depth, {"int32[1,2,2,1] 1 2 3 4"}, {{"block_size", IntAttr(2)}}) ==
        "int32[1,1,1,4] 1 2 3 4");
  const pb::OpDef top = UnaryOpWith(
      "TopKV2", "output_arg { name: 'at' type: DT_INT32 } attr { name: 'k' type: 'int' }");
  CHECK(RunOp(top, {"float[2] 1 2"}, {{"k", IntAttr(1)}}) == "float[1] 2; int32[1] 1");
}

TEST_CASE("a signature or an attr value that a fork made up has no kernel") {
  CHECK(RunOp(UnaryOpWith("Add", ""), {"float[] 1"}) ==
        "no kernel: the reference kernel for Add has 2 inputs and 1 output");
  CHECK(RunOp(UnaryOpWith("Add", "input_arg { name: 'z' type: DT_INT8 }"),
              {"float[] 1", "int8[] 1"}) ==
        "no kernel: the reference kernel for Add cannot mix float with int8");
  const pb::OpDef op = UnaryOpWith("SpaceToDepth", "attr { name: 'data_format' type: 'string' }");
  CHECK(RunOp(op, {"float[] 1"}, {{"data_format", StringAttr("HWCN")}}) ==
        "no kernel: the reference kernel does not know data_format 'HWCN'");
}

TEST_CASE("a call must suit its OpDef") {
  CHECK(RunOp("Add", {"float[] 1"}) == "invalid: the op takes 2 inputs, not 1");
  CHECK(RunOp("Add", {"float[] 1", "half[] 1"}) == "invalid: input 1 must be float, not half");
  CHECK_CONTAINS(RunOp("MirrorPad", {"float[0]", "int32[1,2] 0 0"}, {{"mode", StringAttr("WRAP")}}),
                 "invalid: attr 'mode'");
  CHECK_CONTAINS(RunOp("LeakyRelu", {"float[] 1"}, {{"alpha", IntAttr(1)}}),
                 "invalid: attr 'alpha'");
  const OpCall torn = MakeCall(BundledOp("Neg"), {}, {Tensor{pb::DT_FLOAT, {2}, {1, 2, 3}}});
  CHECK(ErrorOf([&] { RunKernel(torn); }) == "a tensor of float [2] needs 8 bytes, not 3");
}

TEST_CASE("every 8-bit and 16-bit float survives a cast to double and back") {
  for (const pb::DataType dtype : AllDtypes()) {
    if (KindOf(dtype) != DtypeKind::kFloat8 && dtype != pb::DT_HALF && dtype != pb::DT_BFLOAT16)
      continue;
    const std::size_t size = ElementSize(dtype);
    Tensor all = Tensor::Zeros(dtype, {size == 1 ? 256 : 65536});
    for (std::size_t i = 0; i < all.bytes.size(); ++i)
      all.bytes[i] = (i / size) >> (8 * (i % size));
    const auto cast = [](const Tensor& x, pb::DataType to) {
      return RunKernel(MakeCall(BundledOp("Cast"), {{"DstT", TypeAttr(to)}}, {x}))[0];
    };
    CAPTURE(DtypeName(dtype));
    const Tensor wide = cast(all, pb::DT_DOUBLE);
    const Tensor back = cast(wide, dtype);
    int changed = 0;
    for (std::size_t i = 0; i < all.bytes.size(); ++i) {
      const bool is_nan = std::isnan(wide.Get<double>(static_cast<std::int64_t>(i / size)));
      changed += !is_nan && back.bytes[i] != all.bytes[i] ? 1 : 0;
    }
    CHECK(changed == 0);
  }
}

}  // namespace
}  // namespace opcompat
