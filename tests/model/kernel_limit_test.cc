#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models.h"
#include "support/catch.h"

// The expected results are those of real releases, with oneDNN turned off.
namespace opcompat {
namespace {

using Numbers = std::vector<int>;

constexpr const char* kOverLimit = "unusable cpu-kernel-limit";

std::string OnCpuOf(const std::string& graph, const std::string& release = "tf:2.15") {
  return Effects(graph, {.against = release, .device = Device::kCpu});
}

bool IsOverLimit(const std::string& graph) {
  return OnCpuOf(graph).find(kOverLimit) != std::string::npos;
}

std::string DimsText(const Numbers& sizes) {
  return fmt::format("dim {{ size: {} }}", fmt::join(sizes, " } dim { size: "));
}

std::string FedWithShape(const char* name, const Numbers& sizes) {
  return Named(
      name, "Placeholder",
      Attr("dtype", "type: DT_FLOAT") + Attr("shape", "shape { " + DimsText(sizes) + " }"));
}

std::string IntConstant(const char* name, const Numbers& values, const std::string& dims) {
  const std::string tensor =
      fmt::format("tensor {{ dtype: DT_INT32 tensor_shape {{ {} }} int_val: [{}] }}", dims,
                  fmt::join(values, ", "));
  return Named(name, "Const", Attr("dtype", "type: DT_INT32") + Attr("value", tensor));
}

std::string IntVector(const char* name, const Numbers& values) {
  return IntConstant(name, values, DimsText({static_cast<int>(values.size())}));
}

std::string WindowAttr(const char* name, const Numbers& values) {
  return Attr(name, fmt::format("list {{ i: [{}] }}", fmt::join(values, ", ")));
}

std::string FloatNode(const char* op, const std::string& inputs, const std::string& rest = "") {
  return Named("y", op, "input: [" + inputs + "] " + TypeAttr() + rest);
}

std::string StridedBy(const Numbers& strides) {
  return WindowAttr("strides", strides) + Attr("padding", "s: 'VALID'");
}

std::string SumOfShapes(const Numbers& a, const Numbers& b) {
  return FedWithShape("a", a) + FedWithShape("b", b) + FloatNode("AddV2", "'a', 'b'");
}

}  // namespace

TEST_CASE("a depthwise convolution needs equal row and column strides") {
  const auto depthwise = [](const Numbers& strides) {
    return Fed("x") + FloatNode("DepthwiseConv2dNative", "'x', 'x'", StridedBy(strides));
  };
  CHECK(OnCpuOf(depthwise({1, 2, 2, 1})).empty());
  CHECK(OnCpuOf(depthwise({1, 2, 1, 1})) == kOverLimit);
  CHECK(OnCpuOf(depthwise({1, 2, 1, 1}), "tf:1.14") == kOverLimit);
  CHECK(OnCpuOf(depthwise({1, 2, 1, 1}), "tf:2.21").find("unchecked kernel-unchecked") !=
        std::string::npos);
  CHECK(OnCpuOf(Serving(Fed("x") + Negating("x") +
                        Named("unused", "DepthwiseConv2dNative",
                              "input: ['x', 'x'] " + TypeAttr() + StridedBy({1, 2, 1, 1}))))
            .empty());
}

TEST_CASE("the CPU has no gradients of grouped convolutions") {
  const auto of_input = [](int depth) {
    return IntVector("s", {2, 4, 4, 4}) + FedWithShape("w", {1, 1, depth, 4}) + Fed("g") +
           FloatNode("Conv2DBackpropInput", "'s', 'w', 'g'", StridedBy({1, 1, 1, 1}));
  };
  const auto of_filter = [](int depth) {
    return FedWithShape("x", {-1, 4, 4, 4}) + IntVector("s", {1, 1, depth, 4}) + Fed("g") +
           FloatNode("Conv2DBackpropFilter", "'x', 's', 'g'", StridedBy({1, 1, 1, 1}));
  };
  CHECK(OnCpuOf(of_input(4)).empty());
  CHECK(OnCpuOf(of_filter(4)).empty());
  CHECK(IsOverLimit(of_input(2)));
  CHECK(IsOverLimit(of_filter(2)));
  CHECK(Effects(of_input(2), {.against = "tf:2.14", .device = Device::kGpu}).empty());
}

TEST_CASE("only MaxPool pools over the channels, and nothing over the batch") {
  const auto pool = [](const char* op, const Numbers& window, const Numbers& strides) {
    return FedWithShape("x", {2, 4, 4, 4}) +
           FloatNode(op, "'x'", WindowAttr("ksize", window) + StridedBy(strides));
  };
  CHECK(IsOverLimit(pool("AvgPool", {1, 1, 1, 2}, {1, 1, 1, 2})));
  CHECK(IsOverLimit(pool("MaxPool", {2, 1, 1, 1}, {1, 1, 1, 1})));
  CHECK(IsOverLimit(pool("MaxPool", {1, 2, 2, 2}, {1, 2, 2, 2})));
  CHECK(IsOverLimit(pool("MaxPool", {1, 1, 1, 2}, {1, 1, 1, 1})));
  CHECK(IsOverLimit(pool("MaxPool", {1, 1, 1, 3}, {1, 1, 1, 3})));
  CHECK_FALSE(IsOverLimit(pool("MaxPool", {1, 1, 1, 2}, {1, 1, 1, 2})));
  CHECK_FALSE(IsOverLimit(pool("AvgPool", {1, 1, 1, 1}, {1, 1, 1, 2})));
  CHECK(IsOverLimit(Fed("x") + IntVector("k", {2, 1, 1, 1}) + IntVector("s", {1, 1, 1, 1}) +
                    FloatNode("MaxPoolV2", "'x', 'k', 's'", Attr("padding", "s: 'VALID'"))));
}

TEST_CASE("broadcasting takes five dimensions after neighbours are merged") {
  CHECK(OnCpuOf(SumOfShapes({2, 1, 2, 1, 2, 1}, {1, 2, 1, 2, 1, 2})) == kOverLimit);
  CHECK(OnCpuOf(SumOfShapes({2, 1, 2, 1, 2}, {1, 2, 1, 2, 1})).empty());
  CHECK(OnCpuOf(SumOfShapes({2, 2, 2, 2, 2, 2, 2}, {2, 2, 1, 1, 1, 1, 1})).empty());
  CHECK(OnCpuOf(SumOfShapes({-1, 1, 2, 1, 2, 1}, {2, 1, 2, 1, 2})) == "risky cpu-kernel-limit");
  CHECK(OnCpuOf(FedWithShape("x", {2, 1, 2, 1, 2, 1}) + IntVector("s", Numbers(6, 2)) +
                FloatNode("BroadcastTo", "'x', 's'")) == kOverLimit);
}

TEST_CASE("padding, slicing and ArgMax have limits on the rank that differ by release") {
  const auto pad = [](const char* op, int rank, int padded, const std::string& rest = "") {
    Numbers amounts(2 * static_cast<std::size_t>(rank));
    std::fill_n(amounts.begin(), 2 * padded, 1);
    return FedWithShape("x", Numbers(rank, 2)) + IntConstant("p", amounts, DimsText({rank, 2})) +
           FloatNode(op, "'x', 'p'", rest);
  };
  CHECK(OnCpuOf(pad("Pad", 7, 7)) == kOverLimit);
  CHECK(OnCpuOf(pad("Pad", 7, 1)).empty());
  CHECK(OnCpuOf(pad("Pad", 7, 1), "tf:1.14") == kOverLimit);
  CHECK(OnCpuOf(pad("MirrorPad", 6, 1, Attr("mode", "s: 'REFLECT'"))) == kOverLimit);
  CHECK(OnCpuOf(pad("MirrorPad", 5, 1, Attr("mode", "s: 'REFLECT'"))).empty());

  const auto arg_max = [](int rank) {
    return FedWithShape("x", Numbers(rank, 2)) + IntConstant("axis", {1}, "") +
           FloatNode("ArgMax", "'x', 'axis'");
  };
  CHECK(OnCpuOf(arg_max(8)) == kOverLimit);
  CHECK(OnCpuOf(arg_max(7)).empty());
  CHECK(OnCpuOf(arg_max(7), "tf:1.14") == kOverLimit);

  const auto slice = [](int rank) {
    return FedWithShape("x", Numbers(rank, 2)) + IntVector("begin", Numbers(rank, 0)) +
           IntVector("size", Numbers(rank, 1)) +
           FloatNode("Slice", "'x', 'begin', 'size'", Attr("Index", "type: DT_INT32"));
  };
  CHECK(OnCpuOf(slice(9)) == kOverLimit);
  CHECK(OnCpuOf(slice(8)).empty());
}

TEST_CASE("Cast converts only floats to float8, and only integers to and from int4") {
  const auto cast = [](const std::string& from, const std::string& to,
                       const char* release = "tf:2.15") {
    return OnCpuOf(Fed("x", from) + Named("y", "Cast",
                                          "input: 'x' " + Attr("SrcT", "type: " + from) +
                                              Attr("DstT", "type: " + to)),
                   release);
  };
  CHECK(cast("DT_FLOAT", "DT_INT4") == kOverLimit);
  CHECK(cast("DT_UINT4", "DT_HALF") == kOverLimit);
  CHECK(cast("DT_INT32", "DT_FLOAT8_E4M3FN") == kOverLimit);
  CHECK(cast("DT_BOOL", "DT_FLOAT8_E5M2") == kOverLimit);
  CHECK(cast("DT_FLOAT8_E5M2", "DT_INT32").empty());
  CHECK(cast("DT_FLOAT", "DT_FLOAT8_E5M2").empty());
  CHECK(cast("DT_INT32", "DT_INT4").empty());
  CHECK(cast("DT_DOUBLE", "DT_FLOAT8_E5M2").empty());
  CHECK(cast("DT_DOUBLE", "DT_FLOAT8_E5M2", "tf:2.12") == kOverLimit);
}

TEST_CASE("old kernels that fail, or ignore a feature, are not taken to work") {
  const auto fails_on = [](const std::string& graph, const char* release) {
    return OnCpuOf(graph, release).find(kOverLimit) != std::string::npos;
  };
  const std::string dilated =
      FedWithShape("a", {1, 8, 8, 2}) + FedWithShape("b", {2, 2, 2, 1}) +
      FloatNode("DepthwiseConv2dNative", "'a', 'b'",
                StridedBy({1, 1, 1, 1}) + WindowAttr("dilations", {1, 2, 2, 1}));
  CHECK(fails_on(dilated, "tf:2.4"));
  CHECK(fails_on(dilated, "tf:2.9"));
  const std::string square = Applying("Mul", 2, "", "DT_INT16");
  CHECK(fails_on(square, "tf:2.7"));
  CHECK_FALSE(fails_on(square, "tf:2.8"));
  const auto random = [](int algorithm) {
    return IntVector("shape", {2}) + Fed("key", "DT_UINT64") + IntConstant("alg", {algorithm}, "") +
           Named("y", "StatelessRandomUniformV2", "input: ['shape', 'key', 'key', 'alg']");
  };
  CHECK(fails_on(random(3), "tf:2.6"));
  CHECK_FALSE(fails_on(random(3), "tf:2.7"));
  CHECK_FALSE(fails_on(random(1), "tf:2.6"));
}

TEST_CASE("a kernel that constrains an attr which its op lacks is no kernel") {
  const std::string top = Applying("TopK", 1, Attr("k", "i: 1"));
  CHECK(OnCpuOf(top, "tf:2.12").empty());
  CHECK_CONTAINS(OnCpuOf(top, "tf:2.19"), "kernel-missing");
}

}  // namespace opcompat
