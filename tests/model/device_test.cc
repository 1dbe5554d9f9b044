#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

const Deployment kOnCpu{.device = Device::kCpu};
const Deployment kOnGpu{.against = "tf:2.14", .device = Device::kGpu};

std::string PinnedTo(const std::string& device) {
  return Applying("Neg", 1, "device: '" + device + "'");
}

}  // namespace

TEST_CASE("an op with only a GPU kernel is an error on the CPU, and else only a need") {
  const std::string recurrent = Applying("CudnnRNN", 4);
  CHECK(Effects(recurrent, kOnCpu) == "refused kernel-missing");
  CHECK(Effects(recurrent, kOnGpu).empty());
  CHECK(Effects(recurrent) == "risky kernel-missing");
}

TEST_CASE("a session places the nodes that never run too, and Python does not") {
  const std::string model = Serving(Applying("CudnnRNN", 4) + Negating("x"));
  CHECK(StoppedLoaders(model, kOnCpu) == "session and serving");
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

}  // namespace opcompat
