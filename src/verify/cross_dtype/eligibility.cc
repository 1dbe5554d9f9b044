#include "verify/cross_dtype/eligibility.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "base/text.h"
#include "kernels/variables.h"
#include "registry/dtype_traits.h"
#include "registry/op_def.h"

namespace opcompat::cross_dtype {
namespace {

bool HasAnyWord(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

// Nothing in the signature of such an op need show that it waits for another device or compiles.
bool IsForOtherDevices(const pb::OpDef& op) {
  return op.is_distributed_communication() ||
         HasAnyWord(op.name(), {"AllToAll", "Collective", "CrossReplica", "DTensor", "Infeed",
                                "Nccl", "Outfeed", "Recv", "Send", "TPU", "Xla"});
}

bool CanBeNumbers(const pb::OpDef& op, const pb::ArgDef& arg) {
  if (arg.is_ref() || arg.type() == pb::DT_RESOURCE) return false;
  const pb::AttrDef* attr = FindAttr(op, TypeAttrOf(op, arg));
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

std::string TypeAttrOf(const pb::OpDef& op, const pb::ArgDef& arg) {
  return arg.type_list_attr().empty() ? CallTypeAttr(op, arg) : arg.type_list_attr();
}

bool DrawsRandomNumbers(const pb::OpDef& op) {
  const auto is_seed = [](const auto& part) { return NamesASeed(part.name()); };
  return std::ranges::any_of(op.input_arg(), is_seed) || std::ranges::any_of(op.attr(), is_seed);
}

bool MayReachOutside(const pb::OpDef& op) {
  if (op.output_arg().empty() || IsForOtherDevices(op) ||
      HasAnyWord(op.name(), {"File", "Mlir", "PyFunc", "Session", "TfLite"})) {
    return true;
  }
  // Text is harmless only in a stateless op, and only if its name does not say what it points to.
  const auto is_risky_text = [&](const std::string& name) {
    return op.is_stateful() ||
           HasAnyWord(Lowercase(name), {"debug", "dir", "file", "path", "region", "source", "url"});
  };
  const auto is_risky_arg = [&](const pb::ArgDef& arg) {
    return arg.is_ref() || arg.type() == pb::DT_RESOURCE || arg.type() == pb::DT_VARIANT ||
           (arg.type() == pb::DT_STRING && is_risky_text(arg.name()));
  };
  const auto is_risky_attr = [&](const pb::AttrDef& attr) {
    return FindReasonInAttr(attr) &&
           (HasAnyWord(attr.type(), {"func"}) || is_risky_text(attr.name()));
  };
  return std::ranges::any_of(op.input_arg(), is_risky_arg) ||
         std::ranges::any_of(op.output_arg(), is_risky_arg) ||
         std::ranges::any_of(op.attr(), is_risky_attr);
}

std::optional<std::string> FindReasonNotToRun(const pb::OpDef& op) {
  if (op.is_stateful()) return "it is stateful";
  if (op.input_arg().empty()) return "it has no input";
  if (op.output_arg().empty()) return "it has no output";
  if (IsForOtherDevices(op)) return "it is for a compiler, or talks to other devices";
  for (const ArgList* args : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *args) {
      if (!CanBeNumbers(op, arg))
        return fmt::format("its arg '{}' is not plain numbers", arg.name());
    }
  }
  for (const pb::AttrDef& attr : op.attr()) {
    if (auto reason = FindReasonInAttr(attr)) return reason;
  }
  if (DrawsRandomNumbers(op)) return "it draws random numbers, which differ by dtype";
  return std::nullopt;
}

}  // namespace opcompat::cross_dtype
