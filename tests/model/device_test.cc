#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

const Deployment kOnCpu{.device = Device::kCpu};
const Deployment kOnGpu{.against = "tf:2.14", .device = Device::kGpu};

std::string PoolFields(const std::string& layout) {
  return NodeFields("MaxPool", 1,
                    TypeAttr() + Attr("ksize", "list { i: [1, 1, 1, 1] }") +
                        Attr("strides", "list { i: [1, 1, 1, 1] }") + Attr("padding", "s: 'SAME'") +
                        Attr("data_format", "s: '" + layout + "'"));
}

std::string Pooling(const std::string& layout) {
  return Fed("x") + "node { " + PoolFields(layout) + " }\n";
}

std::string PinnedTo(const std::string& device) {
  return Applying("Neg", 1, "device: '" + device + "'");
}

// Calls F(x), a function of one node, and has XLA compile it.
std::string Compiled(const std::string& node_fields) {
  return Fed("x") +
         Named("call", "PartitionedCall",
               "input: 'x' " + Attr("Tin", "list { type: DT_FLOAT }") + Attr("Tout", "list {}") +
                   FuncAttr("f", "F") + Attr("_XlaMustCompile", "b: true")) +
         Function("F", node_fields, "input_arg { name: 'x' type: DT_FLOAT }");
}

}  // namespace

TEST_CASE("an op with only a GPU kernel is an error on the CPU, and else only a need") {
  const std::string recurrent = Applying("CudnnRNN", 4);
  CHECK(Effects(recurrent, kOnCpu) == "refused kernel-missing");
  CHECK(Effects(recurrent, kOnGpu).empty());
  CHECK(Effects(recurrent) == "risky kernel-missing");
}

TEST_CASE("a kernel that a node asks for by its label is not said to exist") {
  const std::string labelled =
      Named("y", "Neg", "input: 'x' " + TypeAttr() + Attr("_kernel", "s: 'fast'"));
  CHECK(Effects(Fed("x") + labelled, kOnCpu) == "unchecked kernel-unchecked");
}

TEST_CASE("a session places the nodes that never run too, and Python does not") {
  const std::string model = Serving(Applying("CudnnRNN", 4) + Negating("x"));
  CHECK(StoppedLoaders(model, kOnCpu) == "session and serving");
}

TEST_CASE("a layout that the CPU kernel refuses counts only in nodes that run uncompiled") {
  CHECK(Effects(Pooling("NHWC"), kOnCpu).empty());
  CHECK(Effects(Pooling("NCHW"), kOnCpu) == "unusable cpu-kernel-limit");
  CHECK(Effects(Pooling("NCHW"), kOnGpu).empty());
  CHECK(Effects(Pooling("NCHW")) == "risky cpu-kernel-limit");
  CHECK(Effects(Called(PoolFields("NCHW")), kOnCpu) == "unusable cpu-kernel-limit");
  CHECK(Effects(Compiled(PoolFields("NCHW")), kOnCpu).empty());
  CHECK(Effects(Serving(Pooling("NCHW") + Negating("x")), kOnCpu).empty());
}

TEST_CASE("a plain kernel's limit does not bind a compiled function") {
  const std::string fields = NodeFields(
      "DepthwiseConv2dNative", 2,
      TypeAttr() + Attr("strides", "list { i: [1, 2, 1, 1] }") + Attr("padding", "s: 'SAME'"));
  CHECK(Effects(Called(fields), kOnCpu) == "unusable cpu-kernel-limit");
  CHECK(Effects(Compiled(fields), kOnCpu).empty());
}

TEST_CASE("old CPU kernels refuse a convolution whose filter takes only some channels") {
  const auto convolving = [](const std::string& depth) {
    const auto shaped = [](const char* name, const std::string& sizes) {
      return Named(
          name, "Placeholder",
          Attr("dtype", "type: DT_FLOAT") + Attr("shape", "shape { dim: [" + sizes + "] }"));
    };
    return shaped("x", "{size: -1}, {size: 8}, {size: 8}, {size: 4}") +
           shaped("w", "{size: 1}, {size: 1}, {size: " + depth + "}, {size: 4}") +
           Named("y", "Conv2D",
                 "input: ['x', 'w'] " + TypeAttr() + Attr("padding", "s: 'SAME'") +
                     Attr("strides", "list { i: [1, 1, 1, 1] }"));
  };
  const Deployment old{.against = "tf:2.4", .device = Device::kCpu};
  CHECK(Effects(convolving("2"), old) == "unusable cpu-kernel-limit");
  CHECK(Effects(convolving("4"), old).empty());
  CHECK(Effects(convolving("-1"), old).empty());
  CHECK(Effects(convolving("2"), kOnCpu).empty());
}

TEST_CASE("a compiled function needs XLA, and XLA needs its ops") {
  const std::string negating = Compiled(NodeFields("Neg", 1, TypeAttr()));
  CHECK(Effects(negating).empty());
  CHECK(Effects(negating, {"tf:2.7"}) == "unusable xla-missing");
  CHECK(Effects(negating, {"tf:1.14"}).empty());
  CHECK(Effects(Compiled(NodeFields("AsString", 1, TypeAttr()))) == "unusable xla-unsupported");
}

TEST_CASE("a pin stops the loaders that cannot place the node") {
  for (const char* device : {"", "/cpu:0", "/job:localhost/replica:0/task:0/device:CPU:0"}) {
    CHECK(Effects(PinnedTo(device), kOnCpu).empty());
  }
  for (const char* device : {"/gpu:0", "/device:GPU:1", "/cpu:1", "/device:TPU:0"}) {
    CHECK(StoppedLoaders(PinnedTo(device), kOnCpu) == "session and serving");
    CHECK(Effects(PinnedTo(device)) == "risky device-missing");
  }
  for (const char* device : {"/job:ps/task:0", "/task:1", "/device:CPU:0/job:worker"}) {
    CHECK(StoppedLoaders(PinnedTo(device), kOnCpu) == "python, session and serving");
  }
  CHECK(Effects(PinnedTo("/gpu:0"), kOnGpu).empty());
}

TEST_CASE("in a function, only a pin to another task binds") {
  const auto pinned = [](const std::string& device) {
    return Called(NodeFields("Neg", 1, TypeAttr() + "device: '" + device + "'"));
  };
  CHECK(Effects(pinned("/gpu:0"), kOnCpu).empty());
  CHECK(Effects(pinned("/job:ps/task:0"), kOnCpu) == "unusable device-missing");
}

TEST_CASE("an XlaCallModule needs its version, its StableHLO and its platform") {
  const auto module = [](int version, const std::string& stablehlo, const std::string& platforms) {
    return NodeText("XlaCallModule", 0,
                    Attr("version", "i: " + std::to_string(version)) +
                        Attr("module", "s: 'ML\\357R\\rStableHLO_v" + stablehlo + "\\0'") +
                        Attr("platforms", "list { s: [" + platforms + "] }") +
                        Attr("Sout", "list {}") + Attr("Tout", "list {}") + Attr("Tin", "list {}"));
  };
  CHECK(Effects(module(9, "0.9.0", "'CPU'"), kOnCpu).empty());
  CHECK(Effects(module(10, "0.9.0", "'CPU'")) == "unusable call-module-version");
  CHECK(Effects(module(1, "0.9.0", "'CPU'")) == "unusable call-module-version");
  CHECK(Effects(module(9, "1.12.0", "'CPU'")) == "unusable call-module-version");
  CHECK(Effects(module(9, "0.9.0", "'CPU', 'CUDA'"), kOnCpu).empty());
  CHECK(Effects(module(9, "0.9.0", "'CUDA'"), kOnCpu) == "unusable call-module-platform");
  CHECK(Effects(module(9, "0.9.0", "'CUDA'")) == "risky call-module-platform");
  CHECK(Effects(module(9, "0.9.0", "")) == "unusable call-module-platform");
}

}  // namespace opcompat
