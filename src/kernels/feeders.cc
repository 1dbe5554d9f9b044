#include "kernels/feeders.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/inputs/cases.h"
#include "kernels/kernels.h"
#include "kernels/op_table.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

// Such an op takes one tensor of data, or a tensor and a scalar, and keeps any shape.
bool LooksElementwise(const pb::OpDef& op, pb::DataType dtype) try {
  const std::vector<kernels::ArgRole>& roles = kernels::GetOp(op.name()).args.inputs;
  const auto is_data = [](kernels::ArgRole role) { return role == kernels::kData; };
  if (op.is_stateful() || op.has_deprecation() || roles.empty() || roles.size() > 2 ||
      std::ssize(roles) != op.input_arg_size() || !std::ranges::all_of(roles, is_data)) {
    return false;
  }
  for (const Shape& shape : {Shape{}, Shape{2, 3}}) {
    std::vector<Tensor> values(roles.size(), Tensor::Zeros(dtype, {}));
    values[0] = Tensor::Zeros(dtype, shape);
    const OpCall call = MakeCall(op, {}, values);
    if (!inputs::FitsOpDef(call) || call.node.OutputDtypes() != std::vector{dtype}) return false;
    std::vector<PartialInput> shapes(values.size(), {{Shape{}}});
    shapes[0].shape.dims = shape;
    if (InferShapes(call.node, shapes) != std::vector<PartialShape>{{shape}}) return false;
  }
  return true;
} catch (const Error&) {
  return false;
}

// Reverses all axes, and swaps only the last two.
std::vector<Shape> PermutationsOfRank(int rank) {
  if (rank < 2) return {};
  Shape swapped(rank);
  std::iota(swapped.begin(), swapped.end(), 0);
  std::vector<Shape> permutations{Shape(swapped.rbegin(), swapped.rend())};
  std::swap(swapped[rank - 1], swapped[rank - 2]);
  if (rank > 2) permutations.push_back(swapped);
  return permutations;
}

}  // namespace

std::vector<OpCall> FeederCalls(pb::DataType dtype, const Shape& shape, inputs::Fill fill,
                                const OpFinder& find_op, inputs::Random& random) {
  std::vector<OpCall> calls;
  const auto add = [&](const pb::OpDef* op, AttrMap attrs, std::vector<Tensor> values) {
    if (op == nullptr) return;
    OpCall call = MakeCall(*op, std::move(attrs), std::move(values));
    if (inputs::FitsOpDef(call)) calls.push_back(std::move(call));
  };
  for (const std::string& name : KernelOps()) {
    const pb::OpDef* op = find_op(name);
    if (op == nullptr || !LooksElementwise(*op, dtype)) continue;
    std::vector<Tensor> values{inputs::RandomTensor(dtype, shape, fill, random)};
    if (op->input_arg_size() == 2) {
      // Optimizers have rules of their own for these constants.
      const auto constant =
          inputs::TensorWith(dtype, {}, {random.Pick<judge::Real>({1, 2, -1, 3})});
      if (!constant) continue;
      values.push_back(*constant);
    }
    add(op, {}, std::move(values));
  }
  for (const pb::DataType source :
       {pb::DT_HALF, pb::DT_FLOAT, pb::DT_DOUBLE, pb::DT_UINT8, pb::DT_INT32, pb::DT_BOOL}) {
    if (source == dtype) continue;
    add(find_op("Cast"), {{"DstT", TypeAttr(dtype)}},
        {inputs::RandomTensor(source, shape, fill, random)});
  }
  for (const Shape& permutation : PermutationsOfRank(static_cast<int>(shape.size()))) {
    Shape before(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) before[permutation[axis]] = shape[axis];
    const std::vector<std::int32_t> axes(permutation.begin(), permutation.end());
    for (const char* name : {"Transpose", "ConjugateTranspose"}) {
      add(find_op(name), {},
          {inputs::RandomTensor(dtype, before, fill, random),
           Tensor::Of(pb::DT_INT32, {std::ssize(axes)}, axes)});
    }
  }
  return calls;
}

std::optional<std::size_t> FirstDataInput(std::string_view reference, const OpCall& call) {
  using enum kernels::ArgRole;
  const std::vector<kernels::ArgRole>& roles = kernels::GetOp(reference).args.inputs;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (int arg = 0; arg < call.node.op->input_arg_size() && arg < std::ssize(roles); ++arg) {
    const auto first = std::ranges::find(args, &call.node.op->input_arg(arg));
    const bool is_data = roles[arg] != kIndices && roles[arg] != kIndexList && roles[arg] != kText;
    if (is_data && first != args.end()) return first - args.begin();
  }
  return std::nullopt;
}

}  // namespace opcompat
