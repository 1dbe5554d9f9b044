#include "runtime/call_encoding.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "graph/new_node.h"
#include "kernels/variables.h"
#include "registry/dtype.h"
#include "runtime/graph_builder.h"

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

// `function` is the binary FunctionDef if `name` is that of a function, and is empty otherwise.
wire::Writer EncodeExecute(const OpCall& call, std::string_view device, std::string_view name,
                           std::string_view function, const AttrMap& attrs) {
  const std::vector<pb::DataType> output_dtypes = call.node.OutputDtypes();
  for (const pb::DataType dtype : output_dtypes) RequireStorable(dtype);

  wire::Writer writer(wire::kExecute);
  writer.Bytes(device).Bytes(name).Bytes(function).Count(attrs.size());
  for (const auto& [attr, value] : attrs) writer.Bytes(attr).Bytes(value.SerializeAsString());
  writer.Numbers(VariablePositions(call.node)).Count(call.inputs.size());
  for (const Tensor& input : call.inputs) WriteTensor(input, writer);
  writer.Count(output_dtypes.size());
  return writer;
}

void WriteOutput(const NodeOutput& output, wire::Writer& writer) {
  writer.Bytes(output.node).Number(output.index);
}

wire::Writer EncodeGraph(wire::Request request, const GraphRun& run) {
  wire::Writer writer(request);
  writer.Bytes(run.graph.SerializeAsString()).Count(run.fetches.size());
  for (const NodeOutput& fetch : run.fetches) WriteOutput(fetch, writer);
  return writer;
}

}  // namespace

wire::Writer EncodeCall(const OpCall& call, std::string_view device) {
  return EncodeExecute(call, device, call.node.op->name(), "", AttrsWithDefaults(call.node));
}

wire::Writer EncodeCompiledCall(const OpCall& call, std::string_view device) {
  const pb::FunctionDef function = FunctionOf(call.node);
  return EncodeExecute(call, device, function.signature().name(), function.SerializeAsString(),
                       {{"_XlaMustCompile", BoolAttr(true)}});
}

wire::Writer EncodeShapeQuery(const GraphRun& run) { return EncodeGraph(wire::kInferShapes, run); }

wire::Writer EncodeGraphRun(const GraphRun& run, bool is_optimized) {
  wire::Writer writer = EncodeGraph(wire::kRunGraph, run);
  writer.Count(run.feeds.size());
  for (const Feed& feed : run.feeds) WriteOutput(feed.placeholder, writer);
  for (const Feed& feed : run.feeds) WriteTensor(feed.value, writer);
  writer.Number(is_optimized ? 1 : 0);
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
