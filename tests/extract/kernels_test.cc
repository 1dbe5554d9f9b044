#include "cpp_project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// "Op DEVICE attr=dtypes" for each kernel, a line each.
std::string KernelLines(const CppProject& project) {
  std::string text;
  for (const KernelEntry& kernel : project.Kernels().kernels) {
    text += kernel.def.op() + " " + kernel.def.device_type();
    for (const auto& constraint : kernel.def.constraint()) {
      text += " " + constraint.name() + "=" + DescribeDtypes(DtypesIn(constraint.allowed_values()));
    }
    text += kernel.def.label().empty() ? "\n" : " (" + kernel.def.label() + ")\n";
  }
  return text;
}

}  // namespace

TEST_CASE("kernel builders give their op, device and constraints") {
  const CppProject project(R"src(
    using Index = ::tensorflow::int64;
    typedef Index Wide;
    constexpr char kOp[] = "B";
    REGISTER_KERNEL_BUILDER(Name("A")
                                .Device(::tensorflow::DEVICE_GPU)
                                .HostMemory("x")
                                .Priority(1)
                                .TypeConstraint<std::complex<float>>("T")
                                .TypeConstraint<Wide>("I"),
                            Kernel<GPUDevice, int>);
    REGISTER_KERNEL_BUILDER(Name(kOp)
                                .TypeConstraint("T", {DT_HALF, DataTypeToEnum<uint8_t>::v()})
                                .Device("NPU")
                                .Label("slow"),
                            Kernel);
#define REGISTER_CPU(T) \
      REGISTER_KERNEL_BUILDER(Name("C").Device(DEVICE_CPU).TypeConstraint<T>("T"), K<T>);
    TF_CALL_COMPLEX_TYPES(REGISTER_CPU) TF_CALL_tstring(REGISTER_CPU);
    REGISTER(UnaryOp, SYCL, "D", functor::d, Eigen::half);
    REGISTER3(BinaryOp, CPU, "D", functor::d, float, int32, bfloat16);
  )src");
  CHECK(KernelLines(project) ==
        "A GPU T=complex64 I=int64\nB NPU T=half and uint8 (slow)\n"
        "C CPU T=complex64\nC CPU T=complex128\nC CPU T=string\n"
        "D SYCL T=half\nD CPU T=float\nD CPU T=int32\nD CPU T=bfloat16\n");
  CHECK(project.Kernels().kernels[2].location == Location{"ops.cc", 19});
  CHECK(Outline(project.Kernels().findings).empty());
}

TEST_CASE("the type families of TensorFlow's headers replace ours") {
  CppProject project(R"src(#include "tensorflow/core/framework/register_types.h"
#define ONE(T) REGISTER_KERNEL_BUILDER(Name("A").Device(DEVICE_CPU).TypeConstraint<T>("T"), K);
    TF_CALL_GPU_NUMBER_TYPES(ONE))src");
  CHECK(project.Kernels().kernels.size() == 4);
  project.Put("tensorflow/core/framework/register_types.h",
              "#ifndef MOBILE\n#include <x>\n#define TF_CALL_GPU_NUMBER_TYPES(m) "
              "m(::tensorflow::int8)\n#endif");
  CHECK(KernelLines(project) == "A CPU T=int8\n");
  CHECK(Outline(project.Kernels().findings).empty());
}

TEST_CASE("a kernel that cannot be read or is undecided is a finding, and the others are kept") {
  const CppProject project(R"src(REGISTER_KERNEL_BUILDER(Name("Good").Device(DEVICE_CPU), K);
    REGISTER_KERNEL_BUILDER(Name("Odd").Device(DEVICE_CPU).TypeConstraint<Posit>("T"), K);
#define ONE(T) REGISTER_KERNEL_BUILDER(Name("A").Device(DEVICE_CPU), K);
    MY_TYPES(ONE)
#if GOOGLE_CUDA
    REGISTER_KERNEL_BUILDER(Name("Good").Device(DEVICE_GPU), K);
#endif
REGISTER2(UnaryOp, CPU, "Cut", functor::cut, float)src");
  CHECK(KernelLines(project) == "Good CPU\n");
  CHECK(Outline(project.Kernels().findings) ==
        "ops.cc:5 registration-undecided Good GOOGLE_CUDA\nops.cc:2 kernel-unreadable Odd\n"
        "ops.cc:4 kernel-unreadable\nops.cc:8 kernel-unreadable\n");
}

}  // namespace opcompat
