#include "verify/cross_dtype/eligibility.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "registry/dtype_traits.h"
#include "registry/op_def.h"

namespace opcompat::cross_dtype {
namespace {

// Nothing in the signature of such an op need show that it waits for another device or compiles.
bool IsForOtherDevices(std::string_view name) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"AllToAll", "Collective", "CrossReplica", "Infeed", "Nccl",
                                       "Outfeed", "Recv", "Send", "TPU", "Xla"});
  return std::ranges::any_of(
      kWords, [&](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

bool CanBeNumbers(const pb::OpDef& op, const pb::ArgDef& arg) {
  if (arg.is_ref()) return false;
  const pb::AttrDef* attr = FindAttr(op, TypeAttrOf(arg));
  if (attr == nullptr) return IsPlainNumber(arg.type());
  return std::ranges::any_of(AllowedDtypes(*attr), IsPlainNumber);
}

bool NamesASeed(const std::string& name) {
  return Lowercase(name).find("seed") != std::string::npos || name == "counter";
}

std::optional<std::string> FindReasonInAttr(const pb::AttrDef& attr) {
  if (attr.type() == "func" || attr.type() == "list(func)") {
    return fmt::format("its attr '{}' is a function", attr.name());
  }
  const bool is_string = attr.type() == "string" || attr.type() == "list(string)";
  if (is_string && attr.allowed_values().list().s().empty()) {
    return fmt::format("its attr '{}' is a free-form string", attr.name());
  }
  return std::nullopt;
}

}  // namespace

bool IsPlainNumber(pb::DataType dtype) {
  const DtypeKind kind = KindOf(dtype);
  return kind == DtypeKind::kBool || kind == DtypeKind::kFloat || kind == DtypeKind::kComplex ||
         IsPlainInteger(dtype);
}

const std::string& TypeAttrOf(const pb::ArgDef& arg) {
  return arg.type_attr().empty() ? arg.type_list_attr() : arg.type_attr();
}

std::optional<std::string> FindReasonNotToRun(const pb::OpDef& op) {
  if (op.is_stateful()) return "it is stateful";
  if (op.input_arg().empty()) return "it has no input";
  if (op.output_arg().empty()) return "it has no output";
  if (op.is_distributed_communication() || IsForOtherDevices(op.name())) {
    return "it is for a compiler, or talks to other devices";
  }
  for (const ArgList* args : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *args) {
      if (!CanBeNumbers(op, arg))
        return fmt::format("its arg '{}' is not plain numbers", arg.name());
    }
  }
  for (const pb::AttrDef& attr : op.attr()) {
    if (auto reason = FindReasonInAttr(attr)) return reason;
  }
  const auto is_seed = [](const auto& part) { return NamesASeed(part.name()); };
  if (std::ranges::any_of(op.input_arg(), is_seed) || std::ranges::any_of(op.attr(), is_seed)) {
    return "it draws random numbers, which differ by dtype";
  }
  return std::nullopt;
}

}  // namespace opcompat::cross_dtype
