#include "extract/registration/kernel_reader.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "extract/tensorflow/tensorflow_macros.h"
#include "registry/dtype.h"
#include "registry/dtype_table.h"

namespace opcompat {
namespace {

// Returns a type's spelling without namespaces or spaces: "complex<float>", "unsignedchar".
std::string BareType(Tokens type) {
  std::string text;
  for (std::size_t i = 0; i < type.size(); ++i) {
    if (type[i].text != "::" && !IsAt(type, i + 1, "::")) text += type[i].text;
  }
  return text;
}

std::optional<pb::DataType> KnownCppType(Tokens type) {
  static const std::map<std::string, pb::DataType> kSpellings = [] {
    std::map<std::string, pb::DataType> spellings;
    for (const DtypeRow& row : kDtypeTable) {
      for (const std::string_view cpp_type : Split(row.cpp_types, ',')) {
        std::string without_blanks(cpp_type);
        std::erase(without_blanks, ' ');
        spellings.emplace(std::move(without_blanks), row.dtype);
      }
    }
    return spellings;
  }();
  // Handles spellings that contain the enum value, such as EnumToDataType<DT_FLOAT>::Type.
  for (const Token& token : type) {
    if (const std::optional<pb::DataType> dtype = DtypeFromName(token.text)) return dtype;
  }
  std::string name = BareType(type);
  if (const auto found = kSpellings.find(name); found != kSpellings.end()) return found->second;
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  return DtypeFromShortName(name);
}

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

// Extracts `float` from `DataTypeToEnum<float>::v()`. Any other expression is returned unchanged.
Tokens TraitArgument(Tokens value) {
  const auto trait = std::ranges::find(value, "DataTypeToEnum", &Token::text);
  const auto is_close = [](const Token& token) { return token.text == ">"; };
  const auto end = std::find_if(value.rbegin(), value.rend(), is_close).base();
  return end - trait > 3 ? Tokens(trait + 2, end - 1) : value;
}

// Returns the items of a braced list such as `{a, b}`, or `tokens` as a single item.
std::vector<Tokens> OneOrMany(Tokens tokens) {
  std::vector<Tokens> items = SplitAt(Enclosed(tokens, 0, "{").value_or(tokens), ",");
  if (!items.empty() && items.back().empty()) items.pop_back();
  return items;
}

}  // namespace

std::vector<pb::KernelDef> KernelReader::Read(Tokens tokens) {
  constants_.MoveTo(tokens[0]);
  const CallChain chain = ReadCallChain(tokens);
  if (chain.calls.empty()) RefuseChainEnd(tokens);
  const Call& macro = chain.calls[0];
  if (macro.Is(kNewKernelBuilder)) {
    if (!macro.arguments.empty()) kernel_.set_op(constants_.String(macro.arguments[0]));
    throw Error("it uses the C API, whose constraints are set at run time");
  }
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
    AddConstraint("T", kernels[i]).add_type(DtypeOfType(arguments[kFirstType + i]));
  }
  return kernels;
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
        .add_type(DtypeOfType(call.type));
  } else if (call.Is("TypeConstraint")) {
    auto& allowed = AddConstraint(constants_.String(call.Arguments(2)[0]), kernel_);
    for (const Tokens item : OneOrMany(call.arguments[1]))
      allowed.add_type(DtypeOfType(TraitArgument(item)));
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

// TensorFlow's DEVICE_X is the string "X".
std::string KernelReader::Device(Tokens expression) {
  constexpr std::string_view kPrefix = "DEVICE_";
  const std::string_view name = SoleName(expression);
  if (name == "DEVICE_CPU_XLA_JIT" || name == "DEVICE_GPU_XLA_JIT") {
    return fmt::format("XLA_{}_JIT", name.substr(kPrefix.size(), 3));
  }
  if (name.starts_with(kPrefix)) return std::string(name.substr(kPrefix.size()));
  return constants_.String(expression);
}

pb::DataType KernelReader::DtypeOfType(Tokens type) {
  Tokens meaning = type;
  for (int hops = 0; hops < kMaxNesting && !meaning.empty(); ++hops) {
    if (const std::optional<pb::DataType> dtype = KnownCppType(meaning)) return *dtype;
    meaning = constants_.Aliased(meaning);
  }
  throw Error("cannot tell which dtype {} is", Excerpt(type));
}

}  // namespace opcompat
