#include "pbtxt/op_list_reader.h"
#include "registry/dtype.h"
#include "runtime/runtime.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

struct RealTensorFlow {
  Runtime runtime{{.library = RealRuntime()}};
  Registry ops{"", EntriesOf(runtime.ListOps(), "")};

  RunResult Run(std::string_view op, std::vector<Tensor> inputs, AttrMap attrs = {}) {
    return runtime.Run(MakeCall(*ops.Get(op).def, std::move(attrs), std::move(inputs)));
  }
};

TEST_CASE("TensorFlow gives back strings, float8 and 4-bit tensors unchanged") {
  SKIP_WITHOUT_RUNTIME();
  RealTensorFlow tensorflow;
  const std::vector<std::string> strings = {"", std::string("a\0\xff", 3), std::string(999, 'x')};
  for (const Tensor& tensor : {
           Tensor{.dtype = pb::DT_STRING, .shape = {3}, .strings = strings},
           Tensor::Zeros(pb::DT_STRING, {0, 2}),
           Tensor::Zeros(pb::DT_COMPLEX128, {2, 0}),
           Tensor::Of<std::uint8_t>(pb::DT_FLOAT8_E5M2, {2}, {0x3c, 0xfc}),
           Tensor::Of<std::uint8_t>(pb::DT_FLOAT8_E4M3FN, {2}, {0x38, 0x7f}),
           Tensor::Of<std::uint8_t>(pb::DT_INT4, {3}, {1, 7, 0xf}),
           Tensor::Of<std::uint8_t>(pb::DT_UINT4, {}, {15}),
           Tensor::Of<std::int16_t>(pb::DT_QINT16, {1, 1}, {-300}),
       }) {
    const RunResult result = tensorflow.Run("Identity", {tensor});
    CAPTURE(DtypeName(tensor.dtype), result.message);
    CHECK(result.outputs == std::vector{tensor});
  }
  const Tensor minus_one = Tensor::Of<std::uint8_t>(pb::DT_INT4, {}, {0xf});
  const Tensor wide = Tensor::Of<std::int32_t>(pb::DT_INT32, {}, {-1});
  CHECK(tensorflow.Run("Cast", {minus_one}, {{"DstT", TypeAttr(pb::DT_INT32)}}).outputs ==
        std::vector{wide});
  CHECK(tensorflow.Run("Cast", {wide}, {{"DstT", TypeAttr(pb::DT_INT4)}}).outputs ==
        std::vector{minus_one});
}

TEST_CASE("TensorFlow runs lists, defaults, and one op with different attrs") {
  SKIP_WITHOUT_RUNTIME();
  RealTensorFlow tensorflow;
  const Tensor row = Tensor::Of<float>(pb::DT_FLOAT, {1, 2}, {3, 5});
  CHECK(tensorflow.Run("AddN", {row, row, row}).outputs.at(0).Get<float>(1) == 15);
  CHECK(
      tensorflow.Run("Unpack", {row}, {{"num", IntAttr(2)}, {"axis", IntAttr(1)}}).outputs.size() ==
      2);
  const Tensor axis = Tensor::Of<std::int32_t>(pb::DT_INT32, {}, {1});
  CHECK(tensorflow.Run("ArgMax", {row, axis}).outputs.at(0).dtype == pb::DT_INT64);
  CHECK(tensorflow.Run("Sum", {row, axis}).outputs.at(0).shape == Shape{1});
  CHECK(tensorflow.Run("Sum", {row, axis}, {{"keep_dims", BoolAttr(true)}}).outputs.at(0).shape ==
        Shape{1, 1});
}

TEST_CASE("TensorFlow updates variables that start afresh in each call") {
  SKIP_WITHOUT_RUNTIME();
  RealTensorFlow tensorflow;
  const auto number = [](float value) { return Tensor::Of<float>(pb::DT_FLOAT, {}, {value}); };
  for (int call = 0; call < 2; ++call) {
    CHECK(
        tensorflow
            .Run("ResourceApplyMomentum", {number(20), number(1), number(2), number(3), number(4)})
            .outputs == std::vector{number(6), number(7)});
  }
  const Tensor row = Tensor::Of<float>(pb::DT_FLOAT, {2}, {3, 5});
  CHECK(tensorflow.Run("ResourceGather", {row, Tensor::Zeros(pb::DT_INT32, {})}).outputs ==
        std::vector{number(3), row});
  CHECK(tensorflow.Run("AssignAddVariableOp", {row, number(1)}).kind == RunResult::Kind::kError);
}

TEST_CASE("TensorFlow's refusals and missing kernels are told apart") {
  SKIP_WITHOUT_RUNTIME();
  RealTensorFlow tensorflow;
  CHECK(tensorflow.runtime.version() == "2.19.1");
  const Tensor zero = Tensor::Zeros(pb::DT_INT32, {1});
  const RunResult refusal = tensorflow.Run("Div", {zero, zero});
  CHECK(refusal.kind == RunResult::Kind::kError);
  CHECK(StatusCodeName(refusal.code) == "INVALID_ARGUMENT");
  CHECK(refusal.message == "Integer division by zero");

  const Tensor half = Tensor::Zeros(pb::DT_HALF, {1});
  const RunResult missing = tensorflow.Run("Mod", {half, half});
  CAPTURE(missing.message);
  CHECK(missing.kind == RunResult::Kind::kNoKernel);
  const pb::OpDef unknown = ParseOp("name: 'NotAnOp' input_arg { name: 'x' type: DT_INT32 }");
  const RunResult absent = tensorflow.runtime.Run(MakeCall(unknown, {}, {zero}));
  CAPTURE(absent.message);
  CHECK(absent.kind == RunResult::Kind::kNoKernel);
}

}  // namespace
}  // namespace opcompat
