#include "extract/tensorflow/tensorflow_macros.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <utility>

#include "base/text.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

constexpr std::array<std::string_view, 5> kBuilderMacros{"REGISTER_OP", "REGISTER_SYSTEM_OP",
                                                         kOpShimMacro, "REGISTER_KERNEL_BUILDER",
                                                         "REGISTER_SYSTEM_KERNEL_BUILDER"};

// The TF_CALL_<name> macros of a current desktop build, each with the dtypes and other TF_CALL_
// macros that it expands to.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kTypeFamilies{{
    {"INTEGRAL_TYPES_NO_INT32", "int8 int16 int64 uint8 uint16 uint32 uint64"},
    {"INTEGRAL_TYPES", "INTEGRAL_TYPES_NO_INT32 int32"},
    {"FLOAT_TYPES", "half bfloat16 float double"},
    {"COMPLEX_TYPES", "complex64 complex128"},
    {"QUANTIZED_TYPES", "qint8 quint8 qint32"},
    {"REAL_NUMBER_TYPES", "INTEGRAL_TYPES FLOAT_TYPES"},
    {"REAL_NUMBER_TYPES_NO_BFLOAT16", "INTEGRAL_TYPES half float double"},
    {"REAL_NUMBER_TYPES_NO_INT32", "INTEGRAL_TYPES_NO_INT32 FLOAT_TYPES"},
    {"NUMBER_TYPES", "REAL_NUMBER_TYPES COMPLEX_TYPES"},
    {"NUMBER_TYPES_NO_INT32", "REAL_NUMBER_TYPES_NO_INT32 COMPLEX_TYPES"},
    {"POD_TYPES", "NUMBER_TYPES bool"},
    {"POD_STRING_TYPES", "POD_TYPES string"},
    {"ALL_TYPES", "POD_STRING_TYPES resource variant"},
    {"GPU_NUMBER_TYPES", "FLOAT_TYPES"},
    {"GPU_NUMBER_TYPES_NO_HALF", "float double"},
    {"GPU_ALL_TYPES", "GPU_NUMBER_TYPES COMPLEX_TYPES bool"},
    {"SAVE_RESTORE_TYPES",
     "REAL_NUMBER_TYPES_NO_BFLOAT16 COMPLEX_TYPES QUANTIZED_TYPES bool string"},
}};

// These macros are named as if they registered an op or a kernel, but they do not.
constexpr std::array<std::string_view, 5> kOtherRegistrations{
    "REGISTER_XLA_OP", "REGISTER_GRADIENT_OP", "REGISTER_NO_GRADIENT_OP", "REGISTER_LIST_COPY_OP",
    "REGISTER_KERNEL_FACTORY"};

constexpr std::string_view kShorthands = R"(
#define TF_CALL_tstring(apply) TF_CALL_string(apply)
#define REGISTER_RESOURCE_HANDLE_OP(resource) REGISTER_OP(#resource "HandleOp") \
  .Output("resource: resource").Attr("container: string = ''").Attr("shared_name: string = ''")
#define REGISTER_RESOURCE_HANDLE_KERNEL(resource) \
  REGISTER_KERNEL_BUILDER(Name(#resource "HandleOp").Device("CPU"), resource)
#define REGISTER_VARIANT(kernel, device, op, operation) \
  REGISTER_KERNEL_BUILDER(Name(op).Device(#device).TypeConstraint("T", DT_VARIANT), kernel);
)";

bool HasPrefixAmong(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

const std::vector<std::string_view>& RegistrationMacros(Registration kind) {
  static const std::vector<std::string_view> kOps{"REGISTER_OP", "REGISTER_SYSTEM_OP", kOpShimMacro,
                                                  kNewOpBuilder};
  static const std::vector<std::string_view> kKernels{"REGISTER_KERNEL_BUILDER",
                                                      "REGISTER_SYSTEM_KERNEL_BUILDER",
                                                      "REGISTER",
                                                      "REGISTER2",
                                                      "REGISTER3",
                                                      "REGISTER4",
                                                      "REGISTER5",
                                                      "REGISTER6",
                                                      "REGISTER7",
                                                      "REGISTER8",
                                                      "REGISTER9",
                                                      kNewKernelBuilder};
  return kind == Registration::kOp ? kOps : kKernels;
}

bool IsBuilderMacro(std::string_view name) {
  return std::ranges::find(kBuilderMacros, name) != kBuilderMacros.end();
}

bool SoundsLikeRegistration(std::string_view name, Registration kind) {
  if (!name.starts_with("REGISTER_") ||
      std::ranges::find(kOtherRegistrations, name) != kOtherRegistrations.end()) {
    return false;
  }
  if (kind == Registration::kOp) return name.ends_with("_OP") || name.ends_with("_OPS");
  return name.ends_with("_KERNEL") || name.ends_with("_KERNELS");
}

bool StartsWithSpecCall(Tokens tokens) {
  return IsAt(tokens, 0, ".") && IsAt(tokens, 2, "(") && IsAt(tokens, 4, ")") &&
         (tokens[1].text == "Input" || tokens[1].text == "Output" || tokens[1].text == "Attr") &&
         tokens[3].IsString() && tokens[3].text.find(':') != std::string_view::npos;
}

bool IsRegisterCallAt(Tokens tokens, std::size_t index) {
  return index > 0 && tokens[index].text == "Register" && IsAt(tokens, index + 1, "(") &&
         (tokens[index - 1].text == "." || tokens[index - 1].text == ">");
}

std::optional<std::string_view> OpsOfRegistrationBody(std::string_view function) {
  if (function == "RegisterPerTableLoadOpsForAlgorithmBody") return "LoadTPUEmbedding*";
  if (function == "RegisterPerTableRetrieveOpsForAlgorithmBody") return "RetrieveTPUEmbedding*";
  return std::nullopt;
}

std::string StandInMacros() {
  std::string text(kShorthands);
  for (const pb::DataType dtype : AllDtypes()) {
    text += fmt::format("#define TF_CALL_{0}(apply) apply({0})\n", DtypeShortName(dtype));
  }
  for (const auto& [family, members] : kTypeFamilies) {
    text += fmt::format("#define TF_CALL_{}(apply)", family);
    for (const std::string_view member : Split(members, ' ')) {
      text += fmt::format(" TF_CALL_{}(apply)", member);
    }
    text += '\n';
  }
  return text;
}

std::optional<std::string_view> AttrHelperValue(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kHelpers{
      {"GetPaddingAttrString", "padding: {'SAME', 'VALID'}"},
      {"GetPaddingAttrStringWithExplicit", "padding: {'SAME', 'VALID', 'EXPLICIT'}"},
      {"GetExplicitPaddingsAttrString", "explicit_paddings: list(int) = []"},
      {"GetMirrorPadModeAttrString", "mode: {'REFLECT', 'SYMMETRIC'}"},
      {"GetConvnetDataFormatAttrString", "data_format: {'NHWC', 'NCHW'} = 'NHWC'"},
      {"GetConvnet3dDataFormatAttrString", "data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'"},
      {"GetConvnetDataFormat2D3DAttrString",
       "data_format: {'NHWC', 'NCHW', 'NDHWC', 'NCDHW'} = 'NHWC'"},
      {"GetConvnetFilterFormatAttrString", "filter_format: {'HWIO', 'OIHW'} = 'HWIO'"},
      {"GetConvnet3dFilterFormatAttrString", "filter_format: {'DHWIO', 'OIDHW'} = 'DHWIO'"},
  };
  const auto found = kHelpers.find(name);
  if (found == kHelpers.end()) return std::nullopt;
  return found->second;
}

bool IsTensorFlowHeader(std::string_view name) {
  return name.ends_with(".h") &&
         HasPrefixAmong(name, {"tensorflow/core/", "tensorflow/c/", "tensorflow/compiler/",
                               "tensorflow/stream_executor/", "tensorflow/tsl/", "tsl/", "xla/"});
}

bool IsSupportLibraryHeader(std::string_view name) {
  return name.ends_with(".pb.h") ||
         HasPrefixAmong(name, {"absl/", "Eigen/", "unsupported/Eigen/", "third_party/eigen3/",
                               "google/protobuf/", "llvm/", "mlir/"});
}

}  // namespace opcompat
