#include "capture/lite/probe_file.h"

#include <flatbuffers/flexbuffers.h>

#include <algorithm>
#include <utility>

#include "proto/tflite_generated.h"

namespace opcompat {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

// Data that comes after the FlatBuffer starts here, which is past the end of every probe's.
constexpr std::size_t kOutsideStart = 4096;

Offset<flatbuffers::Vector<std::uint8_t>> WriteProbeBytes(FlatBufferBuilder& builder,
                                                          const std::string& bytes) {
  if (bytes.empty()) return {};
  builder.ForceVectorAlignment(bytes.size(), 1, 16);
  return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

Offset<fb::Tensor> WriteProbeTensor(FlatBufferBuilder& builder, const ProbeTensor& tensor,
                                    std::size_t buffer) {
  const std::vector<std::int64_t> zero_points(tensor.scales.size(), tensor.zero_point);
  const Offset<fb::Quantization> quantization =
      tensor.scales.empty()
          ? Offset<fb::Quantization>()
          : fb::CreateQuantizationDirect(builder, &tensor.scales, &zero_points, 0, tensor.axis);
  return fb::CreateTensorDirect(builder, &tensor.shape, static_cast<std::int8_t>(tensor.type),
                                buffer, "t", quantization);
}

Offset<fb::Node> WriteProbeNode(FlatBufferBuilder& builder, const ProbeNode& node) {
  Offset<fb::Opaque> options;
  if (node.options_kind != 0) {
    const flatbuffers::uoffset_t start = builder.StartTable();
    flatbuffers::voffset_t field = 0;
    for (const auto& option : node.options) {
      const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(field++);
      std::visit([&](auto value) { builder.AddElement(slot, value); }, option);
    }
    options = builder.EndTable(start);
  }
  const auto custom_options = WriteProbeBytes(builder, node.custom_options);
  const auto inputs = builder.CreateVector(node.inputs);
  const auto outputs = builder.CreateVector(node.outputs);
  return fb::CreateNode(builder, node.op, inputs, outputs, node.options_kind, options,
                        custom_options);
}

Offset<fb::Op> WriteProbeOp(FlatBufferBuilder& builder, const ProbeOp& op) {
  const int short_code = op.short_code.value_or(std::min(op.code, kLiteLastShortCode));
  return fb::CreateOpDirect(builder, static_cast<std::int8_t>(short_code),
                            op.custom_name.empty() ? nullptr : op.custom_name.c_str(), op.version,
                            op.code);
}

}  // namespace

std::string ProbeFile::Bytes() const {
  FlatBufferBuilder builder;
  std::string outside;
  std::vector<Offset<fb::Buffer>> buffers{fb::CreateBuffer(builder)};
  std::vector<Offset<fb::Tensor>> own_tensors;
  std::vector<int> inputs;
  for (const ProbeTensor& tensor : tensors) {
    const int position = static_cast<int>(own_tensors.size());
    const auto writes = [&](const ProbeNode& node) {
      return std::ranges::count(node.outputs, position) > 0;
    };
    if (tensor.is_outside) {
      buffers.push_back(
          fb::CreateBuffer(builder, {}, kOutsideStart + outside.size(), tensor.data.size()));
      outside += tensor.data;
    } else if (!tensor.data.empty()) {
      buffers.push_back(fb::CreateBuffer(builder, WriteProbeBytes(builder, tensor.data)));
    } else if (std::ranges::none_of(nodes, writes)) {
      inputs.push_back(position);
    }
    own_tensors.push_back(
        WriteProbeTensor(builder, tensor, tensor.data.empty() ? 0 : buffers.size() - 1));
  }
  std::vector<Offset<fb::Node>> own_nodes;
  own_nodes.reserve(nodes.size());
  for (const ProbeNode& node : nodes) own_nodes.push_back(WriteProbeNode(builder, node));
  std::vector<Offset<fb::Op>> own_ops;
  own_ops.reserve(ops.size());
  for (const ProbeOp& op : ops) own_ops.push_back(WriteProbeOp(builder, op));
  std::vector<Offset<fb::Metadata>> metadata;
  if (!min_runtime_version.empty()) {
    metadata.push_back(fb::CreateMetadataDirect(builder, "min_runtime_version", buffers.size()));
    buffers.push_back(fb::CreateBuffer(builder, WriteProbeBytes(builder, min_runtime_version)));
  }
  const std::vector<int> outputs{static_cast<int>(tensors.size()) - 1};
  const std::vector<Offset<fb::Subgraph>> graphs(
      subgraphs, fb::CreateSubgraphDirect(builder, &own_tensors, &inputs, &outputs, &own_nodes));
  fb::FinishFileBuffer(builder, fb::CreateFileDirect(builder, schema_version, &own_ops, &graphs,
                                                     nullptr, &buffers, &metadata));
  std::string bytes(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
  if (!outside.empty()) bytes.resize(kOutsideStart);
  return bytes + outside;
}

LiteOperands ProbeFile::Operands() const {
  const auto at = [&](const std::vector<int>& positions) {
    std::vector<LiteOperand> operands;
    for (const int position : positions) {
      if (position < 0) continue;
      const ProbeTensor& tensor = tensors[position];
      operands.push_back({tensor.type, tensor.scales.size(), tensor.shape});
    }
    return operands;
  };
  return {at(nodes[0].inputs), at(nodes[0].outputs)};
}

std::string FlexOptions(const std::string& op, const std::string& node_def) {
  flexbuffers::Builder builder;
  const std::size_t start = builder.StartVector();
  builder.String(op);
  builder.String(node_def);
  builder.EndVector(start, false, false);
  builder.Finish();
  return {builder.GetBuffer().begin(), builder.GetBuffer().end()};
}

std::string EmptyCustomOptions() {
  flexbuffers::Builder builder;
  builder.EndMap(builder.StartMap());
  builder.Finish();
  return {builder.GetBuffer().begin(), builder.GetBuffer().end()};
}

}  // namespace opcompat
