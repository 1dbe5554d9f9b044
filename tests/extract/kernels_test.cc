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

TEST_CASE("kernel constraints are read in their other spellings") {
  const CppProject project(R"src(
#define KERNEL(...) REGISTER_KERNEL_BUILDER(Name("A").Device(DEVICE_CPU).__VA_ARGS__, K);
#define TYPE(T) TypeConstraint<T>("T")
    constexpr std::array<DataType, 2> kIndices = {{DT_INT32, DT_INT64}};
    KERNEL(TYPE(ushort).TYPE(uint).TYPE(ulong).TYPE(uchar).TYPE(std::size_t).TYPE(Eigen::DenseIndex))
    KERNEL(TYPE(short int).TYPE(long unsigned int).TYPE(signed).TYPE(char unsigned).TYPE(const float))
    KERNEL(TypeConstraint("T", NumberTypes()).TypeConstraint("I", kIndices))
    KERNEL(TypeConstraint("T", ::tensorflow::kQuantizedTypes | ToSet(DT_BOOL)))
    KERNEL(TYPE(char))
    KERNEL(TYPE(long double))
    KERNEL(TypeConstraint("T", MyTypes())))src");
  CHECK(KernelLines(project) ==
        "A CPU T=uint16 T=uint32 T=uint64 T=uint8 T=uint64 T=int64\n"
        "A CPU T=int16 T=uint64 T=int32 T=uint8 T=float\n"
        "A CPU T=float and complex64 I=int32 and int64\nA CPU T=qint8 and bool\n");
  CHECK(Outline(project.Kernels().findings) ==
        "ops.cc:9 kernel-unreadable A\nops.cc:10 kernel-unreadable A\nops.cc:11 kernel-unreadable "
        "A\n");
}

TEST_CASE("kernels of the C API are read for each type and device that their callers give") {
  CppProject project(R"src(
    template <typename T>
    void Typed(const char* device) {
      Status status(TF_NewStatus());
      auto* builder = TF_NewKernelBuilder("A", device, &Create, &Compute<T, int>, nullptr);
      TF_KernelBuilder_TypeConstraint(builder, "T", static_cast<TF_DataType>(DataTypeToEnum<T>::v()), status.get());
      if (TF_GetCode(status.get()) != TF_OK) std::cout << "failed";
      TF_KernelBuilder_HostMemory(builder, "x");
      TF_RegisterKernelBuilder("AKernel", builder, status.get());
    }
    void RegisterA(const char* device) { Typed<float>(device); Typed<std::complex<double>>(device); }
    void RegisterB(TF_Status* s) {
      for (TF_DataType type : {TF_HALF, TF_COMPLEX}) {
        TF_KernelBuilder* b = TF_NewKernelBuilder("B", DEVICE_CPU, nullptr, Compute, nullptr);
        TF_KernelBuilder_TypeConstraint(b, "T", type, s);
        TF_KernelBuilder_Label(b, "slow");
        TF_RegisterKernelBuilder("BKernel", b, s);
      }
    }
    void RegisterC(TF_Status* s) {
      auto* b = TF_NewKernelBuilder("C", "CPU", nullptr, Compute, nullptr);
      TF_KernelBuilder_TypeConstraint(b, "T", ChooseType(), s);
      TF_RegisterKernelBuilder("CKernel", b, s);
    })src");
  project.Add(
      "plugin.cc",
      "const char DEVICE_TYPE[] = \"NPU\";\nvoid TF_InitKernel() { RegisterA(DEVICE_TYPE); }");
  CHECK(KernelLines(project) ==
        "A NPU T=float\nA NPU T=complex128\nB CPU T=half (slow)\nB CPU T=complex64 (slow)\n");
  CHECK(Outline(project.Kernels().findings) == "ops.cc:21 kernel-unreadable C\n");
}

TEST_CASE("the code behind a library's own kernel macro is not taken for a kernel") {
  CppProject project(
      "#include \"macro.h\"\nREGISTER_KERNEL_BUILDER(Name(\"A\").Device(DEVICE_CPU), K);");
  project.Add("macro.h", "#define REGISTER_KERNEL_BUILDER(name, ...) static Registrar r(name)");
  project.Add(
      "macro.cc",
      "#include \"macro.h\"\nvoid Name::Build() { auto* b = TF_NewKernelBuilder(op_, device_); }");
  CHECK(KernelLines(project) == "A CPU\n");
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
