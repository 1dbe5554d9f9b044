#include "runtime/call_encoding.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "kernels/variables.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxMessageBytes = 300;

void RequireStorable(pb::DataType dtype) {
  if (!IsStorable(dtype)) throw NoKernel("we cannot pass a {} tensor", DtypeShortName(dtype));
}

void WriteTensor(const Tensor& tensor, wire::Writer& writer) {
  RequireStorable(tensor.dtype);
  tensor.CheckWellFormed();
  writer.Number(tensor.dtype).Numbers(tensor.shape);
  if (tensor.dtype == pb::DT_STRING) {
    writer.Count(tensor.strings.size());
    for (const std::string& element : tensor.strings) writer.Bytes(element);
  } else {
    writer.Bytes({reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size()});
  }
}

std::vector<std::int64_t> VariablePositions(const OpNode& node) {
  std::vector<std::int64_t> positions;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(node);
  for (std::int64_t input = 0; input < std::ssize(args); ++input) {
    if (IsVariable(*node.op, *args[input])) positions.push_back(input);
  }
  return positions;
}

Tensor ReadTensor(wire::Reader& reader) {
  const std::int64_t dtype = reader.Number();
  if (!std::in_range<int>(dtype) || !pb::DataType_IsValid(static_cast<int>(dtype)) ||
      !IsStorable(static_cast<pb::DataType>(dtype))) {
    throw wire::Malformed("a tensor has no known dtype");
  }
  Tensor tensor{.dtype = static_cast<pb::DataType>(dtype), .shape = reader.Numbers()};
  if (tensor.dtype == pb::DT_STRING) {
    tensor.strings.resize(reader.Count());
    for (std::string& element : tensor.strings) element = reader.Bytes();
  } else {
    const std::string_view bytes = reader.Bytes();
    tensor.bytes.assign(bytes.begin(), bytes.end());
  }
  tensor.CheckWellFormed();
  if (KindOf(tensor.dtype) == DtypeKind::kNarrowInt) {
    // TensorFlow leaves the spare bits undefined.
    const int mask = (1 << IntegerFormatOf(tensor.dtype)->bits) - 1;
    for (std::uint8_t& element : tensor.bytes) element &= mask;
  }
  return tensor;
}

// Strips the node and device names that TensorFlow adds around a kernel's own error message.
std::string KernelMessageIn(std::string_view message) {
  constexpr std::string_view kEndOfTag = "}} ";
  while (message.starts_with("{{") && message.find(kEndOfTag) != std::string_view::npos) {
    message.remove_prefix(message.find(kEndOfTag) + kEndOfTag.size());
  }
  message = message.substr(0, message.find('\n'));
  return Abbreviate(Trim(message.substr(0, message.rfind(" [Op:"))), kMaxMessageBytes);
}

// A kernel can itself return NOT_FOUND, so the message must be checked as well as the status code.
bool MeansNoKernel(int code, std::string_view message) {
  // An attr names a dtype that is newer than the library.
  if (message.starts_with("AttrValue has invalid DataType enum")) return true;
  return StatusCodeName(code) == "NOT_FOUND" &&
         (message.starts_with("No registered '") ||
          message.starts_with("Could not find device for node") ||
          message.find("is neither a type of a primitive operation") != std::string_view::npos);
}

RunResult ReadFailure(std::int64_t status, wire::Reader& reader) {
  std::string message = KernelMessageIn(reader.Bytes());
  if (status == wire::kDeclined) {
    return {.kind = RunResult::Kind::kNotRun, .message = std::move(message)};
  }
  const auto code = static_cast<int>(status);
  if (code != status || StatusCodeName(code).empty())
    throw wire::Malformed("its status is unknown");
  const auto kind =
      MeansNoKernel(code, message) ? RunResult::Kind::kNoKernel : RunResult::Kind::kError;
  return {.kind = kind, .message = std::move(message), .code = code};
}

}  // namespace

wire::Writer EncodeCall(const OpCall& call) {
  const std::vector<pb::DataType> output_dtypes = call.node.OutputDtypes();
  for (const pb::DataType dtype : output_dtypes) RequireStorable(dtype);

  std::vector<std::pair<std::string_view, const pb::AttrValue*>> attrs;
  for (const pb::AttrDef& attr : call.node.op->attr()) {
    if (const auto* value = call.node.Find(attr.name())) attrs.emplace_back(attr.name(), value);
  }
  wire::Writer writer(wire::kExecute);
  writer.Bytes(call.node.op->name()).Count(attrs.size());
  for (const auto& [name, value] : attrs) writer.Bytes(name).Bytes(value->SerializeAsString());
  writer.Numbers(VariablePositions(call.node)).Count(call.inputs.size());
  for (const Tensor& input : call.inputs) WriteTensor(input, writer);
  writer.Count(output_dtypes.size());
  if (writer.body_size() > wire::kMaxBodyBytes) throw NoKernel("the inputs are too large to pass");
  return writer;
}

RunResult DecodeResult(std::string_view body) {
  wire::Reader reader(body);
  RunResult result;
  if (const std::int64_t status = reader.Number(); status != wire::kOk) {
    result = ReadFailure(status, reader);
  } else {
    try {
      for (std::size_t left = reader.Count(); left > 0; --left) {
        result.outputs.push_back(ReadTensor(reader));
      }
    } catch (const InvalidInput& fault) {
      throw wire::Malformed(fault.what());
    } catch (const NoKernel& too_large) {
      return {.kind = RunResult::Kind::kNotRun, .message = too_large.what()};
    }
  }
  reader.ExpectEnd();
  return result;
}

}  // namespace opcompat
