#include "extract/registration/kernel_reader.h"

#include "base/error.h"
#include "extract/registration/builder_calls.h"
#include "extract/tensorflow/tensorflow_macros.h"

namespace opcompat {
namespace {

// If `tokens` are exactly one qualified name, returns its last component. Otherwise returns "".
std::string_view SoleName(Tokens tokens) {
  const QualifiedName name = TakeName(tokens);
  return name.empty() || !tokens.empty() ? std::string_view() : name.back();
}

pb::AttrValue::ListValue& AddConstraint(const std::string& attr, pb::KernelDef& kernel) {
  pb::KernelDef::AttrConstraint& constraint = *kernel.add_constraint();
  constraint.set_name(attr);
  return *constraint.mutable_allowed_values()->mutable_list();
}

}  // namespace

std::vector<pb::KernelDef> KernelReader::Read(Tokens tokens) {
  if (IsAt(tokens, 1, "=") || tokens[0].text == kNewKernelBuilder) {
    ReadCApi(tokens);
    return {kernel_};
  }
  const CallChain chain = ReadCallChain(tokens);
  if (chain.calls.empty()) RefuseChainEnd(tokens);
  const Call& macro = chain.calls[0];
  if (!IsBuilderMacro(macro.name->text)) return ReadElementwise(macro);
  if (macro.arguments.size() < 2) throw Error("{} takes a builder and a class", macro.name->text);
  ReadBuilder(macro.arguments[0]);
  return {kernel_};
}

// REGISTERn(class, device, op, functor, n types), with a kernel for each type.
std::vector<pb::KernelDef> KernelReader::ReadElementwise(const Call& macro) {
  constexpr std::size_t kFirstType = 4;
  const std::size_t type_count = macro.Is("REGISTER") ? 1 : macro.name->text.back() - '0';
  const std::vector<Tokens>& arguments = macro.Arguments(kFirstType + type_count);
  kernel_.set_op(constants_.String(arguments[2]));
  kernel_.set_device_type(Spelling(arguments[1]));
  std::vector<pb::KernelDef> kernels(type_count, kernel_);
  for (std::size_t i = 0; i < type_count; ++i) {
    AddConstraint("T", kernels[i]).add_type(dtypes_.OfType(arguments[kFirstType + i]));
  }
  return kernels;
}

void KernelReader::ReadCApi(Tokens statements) {
  const auto start = [&](const Call& call) {
    if (call.arguments.size() < 2) throw Error("{} takes an op and a device", call.name->text);
    kernel_.set_op(constants_.String(call.arguments[0]));
    kernel_.set_device_type(Device(call.arguments[1]));
  };
  FollowBuilder(statements, kKernelBuilderApi, constants_, start, [&](Call call) {
    // The last argument is a status, which the method of the C++ builder lacks.
    if (call.Is("TypeConstraint") && !call.arguments.empty()) call.arguments.pop_back();
    ReadCall(call);
  });
}

void KernelReader::ReadBuilder(Tokens builder) {
  while (IsAt(builder, 0, "::") || IsAt(builder, 1, "::")) builder = builder.subspan(1);
  const CallChain chain = ReadCallChain(builder);
  if (chain.calls.empty() || !chain.calls[0].Is("Name")) {
    throw Error("expected Name(\"Op\"), but found {}", Excerpt(builder));
  }
  kernel_.set_op(constants_.String(chain.calls[0].Arguments(1)[0]));
  if (!chain.rest.empty()) throw Error("expected a call, but found {}", Excerpt(chain.rest));
  for (const Call& call : std::span(chain.calls).subspan(1)) ReadCall(call);
  if (kernel_.device_type().empty()) throw Error("it names no device");
}

void KernelReader::ReadCall(const Call& call) {
  if (call.Is("Device")) {
    kernel_.set_device_type(Device(call.Arguments(1)[0]));
  } else if (call.Is("TypeConstraint") && !call.type.empty()) {
    AddConstraint(constants_.String(call.Arguments(1)[0]), kernel_)
        .add_type(dtypes_.OfType(call.type));
  } else if (call.Is("TypeConstraint")) {
    auto& allowed = AddConstraint(constants_.String(call.Arguments(2)[0]), kernel_);
    for (const pb::DataType dtype : dtypes_.OfValue(call.arguments[1])) allowed.add_type(dtype);
  } else if (call.Is("HostMemory")) {
    kernel_.add_host_memory_arg(constants_.String(call.Arguments(1)[0]));
  } else if (call.Is("Label")) {
    kernel_.set_label(constants_.String(call.Arguments(1)[0]));
  } else if (call.Is("Priority")) {
    kernel_.set_priority(constants_.Integer(call.Arguments(1)[0]));
  } else if (!call.Is("AttrConstraint")) {  // It constrains non-type attrs, so it is ignored.
    throw Error("'{}' is not a call of the kernel builder", call.name->text);
  }
}

// TensorFlow's DEVICE_X is the string "X". A plug-in may define one otherwise, as in DEVICE_TYPE.
std::string KernelReader::Device(Tokens expression) {
  constexpr std::string_view kPrefix = "DEVICE_";
  const std::string_view name = SoleName(expression);
  if (name == "DEVICE_CPU_XLA_JIT" || name == "DEVICE_GPU_XLA_JIT") {
    return fmt::format("XLA_{}_JIT", name.substr(kPrefix.size(), 3));
  }
  const bool is_standard = name == "DEVICE_CPU" || name == "DEVICE_GPU" || name == "DEVICE_DEFAULT";
  if (name.starts_with(kPrefix) &&
      (is_standard || constants_.MeaningOf(expression, Definition::Kind::kValue).empty()))
    return std::string(name.substr(kPrefix.size()));
  return constants_.String(expression);
}

}  // namespace opcompat
