#include "release/catalog.h"

#include <algorithm>

#include "base/text.h"
#include "support/catch.h"

namespace opcompat {
namespace {

Support RunsOnCpu(const Release& release, const std::string& op, KernelCheck::Feature feature,
                  const std::string& value = "") {
  for (const KernelCheck& check : release.behaviour.kernel_checks.at(op)) {
    if (check.feature == feature && check.value == value) return check.runs;
  }
  return Support::kUnknown;
}

}  // namespace

TEST_CASE("every minor release from 1.1 to 2.21 is bundled") {
  const Catalog catalog;
  CHECK(catalog.all().size() == 37);
  CHECK(std::ranges::count_if(catalog.all(), &Release::is_dated) == 15);
  CHECK(catalog.NewestMeasured().label == "tf:2.19.1");
  for (const Release& release : catalog.all())
    CHECK(catalog.Find(MinorVersionText(release.number)).release == &release);
}

TEST_CASE("another patch version gets its minor release's answer, with a note") {
  const Catalog catalog;
  CHECK(catalog.Find("tf:2.15").notes.empty());
  CHECK(catalog.Find("tf:2.15.0").notes.empty());
  for (const char* spelling : {"tf:2.15.1", "tf:v2.15.1", "tf:2.15.0.post1", "tf:2.15.0-rc1"}) {
    const NamedRelease named = catalog.Find(spelling);
    CHECK(named.label == "tf:2.15.0");
    CHECK_CONTAINS(Join(named.notes, " "), "so it gets the answer for tf:2.15.0");
  }
  CHECK(catalog.Find("tf:2.1").label == "tf:2.1.0");
  CHECK_CONTAINS(Join(catalog.Find("tf:1.15.5").notes, " "), "tf:1.15.2 is dated");
}

TEST_CASE("an unknown minor release names its neighbours and capture") {
  const Catalog catalog;
  CHECK(ErrorOf([&] { catalog.Find("tf:1.16"); }) ==
        "tf:1.16 is not bundled; its neighbours are tf:1.15.2 and tf:2.0.1. To record a build that "
        "you have, run `opcompat capture PYTHON -o NAME.release`, and name that file instead");
  CHECK_CONTAINS(ErrorOf([&] { catalog.Find("tf:2.22"); }), "newest bundled release is tf:2.21.0");
  CHECK_CONTAINS(ErrorOf([&] { catalog.Find("tf:0.12"); }), "oldest bundled release is tf:1.1.0");
  for (const char* spelling : {"tf:", "tf:2", "tf:latest", "tf:2.99999999999"})
    CHECK_CONTAINS(ErrorOf([&] { catalog.Find(spelling); }), "names no release");
}

TEST_CASE("a named runtime resolves to its TensorFlow and its loader") {
  const Catalog catalog;
  const auto check = [&](const char* spelling, const char* label, Loader loader) {
    INFO(spelling);
    const NamedRelease named = catalog.Find(spelling);
    CHECK(named.release->label == label);
    CHECK(named.loader == loader);
    CHECK_FALSE(named.HasPythonPackage());
  };
  check("serving:2.8", "tf:2.8.1", Loader::kServing);
  check("tensorflow/serving:2.8.4-gpu", "tf:2.8.1", Loader::kServing);
  check("java:0.5.0", "tf:2.10.0", Loader::kSession);
  check("tfjs-node:4.18", "tf:2.9.1", Loader::kSession);
  CHECK_CONTAINS(ErrorOf([&] { catalog.Find("java:0.9"); }), "the known ones are 0.2, 0.3");
  CHECK_CONTAINS(ErrorOf([&] { catalog.Find("onnx:1.2"); }), "serving and tfjs-node");
}

TEST_CASE("every named runtime is built on a bundled release") {
  const Catalog catalog;
  for (const TsvRow& row : ReadTsv(SourcePath("data/runtimes.tsv"))) {
    const Release& release = *catalog.Find(row.at("runtime") + ":" + row.at("version")).release;
    CHECK(IsSameMinorVersion(release.number, ParseVersion(row.at("tensorflow")).value()));
  }
}

TEST_CASE("GPU answers come from the one bundled GPU build, and say so") {
  const Catalog catalog;
  const Release& own = *catalog.Find("2.14").release;
  const Release& other = *catalog.Find("2.19").release;
  CHECK(own.gpu_kernels.borrowed_from.empty());
  CHECK(other.gpu_kernels.borrowed_from == "the GPU build of tf:2.14.0");
  CHECK(other.HasKernel(Device::kGpu, "CudnnRNNV3") == Support::kYes);
  CHECK(other.HasKernel(Device::kCpu, "CudnnRNNV3") == Support::kNo);
  CHECK(other.HasKernel(Device::kGpu, "DecodeJpeg") == Support::kNo);
  // 2.14 does not have this op.
  CHECK(other.HasKernel(Device::kGpu, "CheckPinned") == Support::kUnknown);
}

TEST_CASE("the bundle has the behaviour that real models show") {
  using enum KernelCheck::Feature;
  const Catalog catalog;
  const auto release = [&](const char* version) -> const Release& {
    return *catalog.Find(version).release;
  };
  CHECK(RunsOnCpu(release("1.14"), "Conv2D", kGrouped) == Support::kNo);
  CHECK(RunsOnCpu(release("2.4"), "Conv2D", kGrouped) == Support::kNo);
  CHECK(RunsOnCpu(release("2.9"), "Conv2D", kGrouped) == Support::kYes);
  CHECK(RunsOnCpu(release("2.19"), "MaxPool", kString, "NCHW") == Support::kNo);
  CHECK(RunsOnCpu(release("2.8"), "Conv2D", kDtype, "bfloat16") == Support::kNo);
  const Behaviour& newest = release("2.19").behaviour;
  CHECK(newest.has_xla.Is(true) == Support::kYes);
  CHECK(newest.compiled_ops.Contains("MatMul") == Support::kYes);
  CHECK(newest.compiled_ops.Contains("StringJoin") == Support::kNo);
  CHECK(newest.call_module_versions.Contains(9) == Support::kYes);
  CHECK(newest.call_module_versions.Contains(10) == Support::kNo);
  CHECK(newest.stablehlo_versions.Contains(VersionNumber{1, 9, 1}) == Support::kYes);
  CHECK(newest.saved_object_kinds.Contains("captured_tensor") == Support::kYes);
  CHECK(release("2.4").behaviour.saved_object_kinds.Contains("captured_tensor") == Support::kNo);
  CHECK(release("2.19").python_only_ops.contains("AudioMicrofrontend"));
}

}  // namespace opcompat
