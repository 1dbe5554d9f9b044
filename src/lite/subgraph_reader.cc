#include "lite/subgraph_reader.h"

#include <flatbuffers/flexbuffers.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace opcompat {
namespace {

constexpr int kIfCode = 118, kWhileCode = 119, kCallOnceCode = 129;

std::string QuotedTensor(const LiteTensor& tensor) {
  return fmt::format("tensor '{}'", Printable(Abbreviate(tensor.name, 100)));
}

// Returns the size in bytes, or 0 if it is not known. It is a double so that it cannot overflow.
double FixedSizeOf(const fb::Tensor& tensor) {
  const LiteType* type = FindLiteType(tensor.type());
  double size = type == nullptr || tensor.sparsity() != nullptr ? 0 : type->bytes;
  for (std::size_t axis = 0; axis < SizeOf(tensor.shape()); ++axis) {
    size *= std::max(0, tensor.shape()->Get(axis));
  }
  return size;
}

class SubgraphReader {
 public:
  SubgraphReader(VerifiedLiteFile& file, const fb::Subgraph& source, LiteModel& model)
      : file_(file), source_(source), model_(model), subgraph_(model.subgraphs.emplace_back()) {}

  void Read() {
    subgraph_.name = TextOf(source_.name());
    if (source_.tensors() == nullptr) throw file_.Damage("a subgraph has no tensors");
    file_.Spend(1 + source_.tensors()->size() + SizeOf(source_.nodes()));
    for (const fb::Tensor* tensor : *source_.tensors()) ReadTensor(*tensor);
    const std::vector<int> inputs = Positions(source_.inputs());
    Positions(source_.outputs());
    for (std::size_t node = 0; node < SizeOf(source_.nodes()); ++node) {
      ReadNode(*source_.nodes()->Get(node));
    }
    if (subgraph_.CanRun()) CheckSources(inputs);
  }

 private:
  void ReadTensor(const fb::Tensor& source) {
    LiteTensor tensor{
        .name = TextOf(source.name()), .type = source.type(), .is_variable = source.is_variable()};
    file_.Spend(SizeOf(source.shape()) + SizeOf(source.open_shape()));
    if (const auto* shape =
            SizeOf(source.open_shape()) > 0 ? source.open_shape() : source.shape()) {
      tensor.shape.assign(shape->begin(), shape->end());
    }
    const auto is_negative = [](int size) { return size < 0; };
    if (source.shape() != nullptr &&
        std::any_of(source.shape()->begin(), source.shape()->end(), is_negative)) {
      throw file_.Damage("{} has a negative size", QuotedTensor(tensor));
    }
    // Buffer 0 stands for no data.
    const auto data =
        source.buffer() == 0 ? VerifiedLiteFile::Data() : file_.BufferData(source.buffer());
    tensor.data = data.bytes;
    tensor.is_outside = data.is_outside && !tensor.data.empty();
    const double size = FixedSizeOf(source);
    if (!tensor.data.empty() && size > 0 && size != static_cast<double>(data.bytes.size())) {
      throw file_.Damage("{} has {} bytes of data, and its shape needs {}", QuotedTensor(tensor),
                         data.bytes.size(), size);
    }
    if (!tensor.data.empty() && tensor.is_variable) {
      throw file_.Damage("{} is both a constant and a variable", QuotedTensor(tensor));
    }
    if (const fb::Quantization* quantization = source.quantization()) {
      tensor.scales = SizeOf(quantization->scales());
      tensor.has_other_quantization = quantization->scheme() != 0;
      if (tensor.scales > 0 && !tensor.has_other_quantization && !ScalesFit(source)) {
        throw file_.Damage("the scales of {} do not fit its zero points or its shape",
                           QuotedTensor(tensor));
      }
    }
    subgraph_.tensors.push_back(std::move(tensor));
  }

  static bool ScalesFit(const fb::Tensor& tensor) {
    const fb::Quantization& quantization = *tensor.quantization();
    const std::size_t count = SizeOf(quantization.scales());
    const int axis = quantization.axis();
    if (count != SizeOf(quantization.zero_points()) || axis < 0) return false;
    if (SizeOf(tensor.shape()) == 0) return true;
    return std::cmp_less(axis, tensor.shape()->size()) &&
           (count == 1 || std::cmp_equal(count, tensor.shape()->Get(axis)));
  }

  std::vector<int> Positions(const flatbuffers::Vector<std::int32_t>* source) {
    file_.Spend(SizeOf(source));
    std::vector<int> positions;
    for (std::size_t index = 0; index < SizeOf(source); ++index) {
      const int position = source->Get(index);
      if (position < -1 || std::cmp_greater_equal(position, subgraph_.tensors.size())) {
        throw file_.Damage("it refers to tensor {} of a subgraph that has {}", position,
                           subgraph_.tensors.size());
      }
      if (position != -1) positions.push_back(position);
    }
    return positions;
  }

  void ReadNode(const fb::Node& source) {
    if (source.op() >= model_.ops.size()) {
      throw file_.Damage("a node refers to op {}, and the file lists {}", source.op(),
                         model_.ops.size());
    }
    LiteNode node{.op = source.op(),
                  .inputs = Positions(source.inputs()),
                  .outputs = Positions(source.outputs()),
                  .has_options = source.options() != nullptr};
    Positions(source.intermediates());
    const LiteOpCode& op = model_.ops[node.op];
    if (op.code == kIfCode || op.code == kWhileCode || op.code == kCallOnceCode) {
      const fb::Callees& callees = file_.CalleesOf(source);
      for (const int callee : {callees.first(), callees.second()}) {
        if (callee >= 0 && std::cmp_less(callee, SizeOf(file_.root().subgraphs()))) continue;
        throw file_.Damage("a node runs subgraph {}, which does not exist", callee);
      }
    }
    if (op.is_custom()) {
      const VerifiedLiteFile::Data options = file_.CustomOptionsOf(source);
      node.is_outside = options.is_outside;
      if (op.is_flex()) node.flex_node = ReadFlexNode(options.bytes, op);
    }
    subgraph_.nodes.push_back(std::move(node));
  }

  // The options are a FlexBuffer of two strings: the op, and the NodeDef in the wire format.
  int ReadFlexNode(std::string_view options, const LiteOpCode& op) {
    const auto damage = [&] {
      return file_.Damage("a node of {} has no valid NodeDef",
                          Printable(Abbreviate(op.custom_name, 100)));
    };
    if (options.size() > kMaxTextBytes) throw damage();
    file_.Spend(options.size() / 16);
    // The copy is aligned, which the options in the file need not be.
    const std::vector<std::uint8_t> copy(options.begin(), options.end());
    std::vector<std::uint8_t> seen;
    if (!flexbuffers::VerifyBuffer(copy.data(), copy.size(), &seen)) throw damage();
    const flexbuffers::Reference root = flexbuffers::GetRoot(copy);
    if (root.GetType() != flexbuffers::FBT_VECTOR || !root.AsVector()[1].IsString()) throw damage();
    pb::NodeDef& node = model_.flex_nodes.emplace_back();
    if (!node.ParseFromString(root.AsVector()[1].AsString().str()) || node.op().empty()) {
      throw damage();
    }
    return static_cast<int>(model_.flex_nodes.size()) - 1;
  }

  // A file whose weights were stripped opens, and fails when it is invoked.
  void CheckSources(const std::vector<int>& inputs) const {
    std::vector<bool> is_filled(subgraph_.tensors.size());
    for (const int input : inputs) is_filled[input] = true;
    for (const LiteNode& node : subgraph_.nodes) {
      for (const int output : node.outputs) is_filled[output] = true;
    }
    for (const LiteNode& node : subgraph_.nodes) {
      for (const int input : node.inputs) {
        const LiteTensor& tensor = subgraph_.tensors[input];
        // A RESHAPE may have its shape in its options instead.
        const bool is_optional =
            model_.ops[node.op].code == kLiteReshapeCode && input != node.inputs[0];
        if (is_filled[input] || !tensor.data.empty() || tensor.is_variable || is_optional) continue;
        is_filled[input] = true;
        if (FixedSizeOf(*source_.tensors()->Get(input)) > 0) {
          throw file_.Damage("{} is read, but has no data and nothing writes it",
                             QuotedTensor(tensor));
        }
      }
    }
  }

  VerifiedLiteFile& file_;
  const fb::Subgraph& source_;
  LiteModel& model_;
  LiteSubgraph& subgraph_;
};

}  // namespace

void ReadLiteSubgraph(VerifiedLiteFile& file, const fb::Subgraph& subgraph, LiteModel& model) {
  SubgraphReader(file, subgraph, model).Read();
}

}  // namespace opcompat
