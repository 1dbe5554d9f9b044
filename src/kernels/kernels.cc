#include "kernels/kernels.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "kernels/op_table.h"
#include "kernels/variables.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {
namespace kernels {
namespace {

struct MatchedArg {
  const pb::ArgDef* arg;
  ArgRole role;
};

// The args of the results of a call: the op's outputs, and then its variables.
int ResultArgCount(const pb::OpDef& op) {
  return op.output_arg_size() + static_cast<int>(VariableArgs(op).size());
}

// Throws NoKernel if `op` does not have the args that the kernel was written for.
std::vector<MatchedArg> MatchArgs(const OpSpec& spec, const pb::OpDef& op) {
  std::vector<ArgRole> roles = spec.args.inputs;
  roles.insert(roles.end(), spec.args.optional_inputs.begin(), spec.args.optional_inputs.end());
  if (op.input_arg_size() < std::ssize(spec.args.inputs) ||
      op.input_arg_size() > std::ssize(roles) ||
      ResultArgCount(op) != std::ssize(spec.args.outputs)) {
    throw NoKernel("the reference kernel for {} has {} and {}", spec.name,
                   Count(roles.size(), "input"), Count(spec.args.outputs.size(), "output"));
  }
  roles.resize(op.input_arg_size());
  roles.insert(roles.end(), spec.args.outputs.begin(), spec.args.outputs.end());
  std::vector<MatchedArg> args;
  for (const ArgList* list : {&op.input_arg(), &op.output_arg()}) {
    for (const pb::ArgDef& arg : *list) {
      const ArgRole role = roles[args.size()];
      if (!arg.type_list_attr().empty() ||
          arg.number_attr().empty() == (role == kDataList || role == kIndexList)) {
        throw NoKernel("the reference kernel for {} has another kind of arg in place of '{}'",
                       spec.name, Printable(DescribeArg(arg)));
      }
      args.push_back({&arg, role});
    }
  }
  return args;
}

DtypeSupport SupportOfArg(const OpSpec& spec, const MatchedArg& arg, pb::DataType dtype) {
  const auto within = [&](const Domain& domain) {
    return SupportIn(domain, dtype, fmt::format("'{}'", Printable(arg.arg->name())));
  };
  if (arg.role == kIndices || arg.role == kIndexList) return within(kIndex);
  if (arg.role == kText) return within(kTextual);
  if (arg.role == kBoolean) return within(kLogical);
  if (arg.role == kFloating) return within(kRealFloat);
  return SupportIn(spec.domain, dtype, spec.name);
}

void CheckDtypes(const OpSpec& spec, const OpNode& node) {
  std::optional<pb::DataType> shared;
  for (const MatchedArg& arg : MatchArgs(spec, *node.op)) {
    const std::string attr = CallTypeAttr(*node.op, *arg.arg);
    const pb::DataType dtype = attr.empty() ? arg.arg->type() : node.Type(attr);
    const DtypeSupport support = SupportOfArg(spec, arg, dtype);
    if (support.status == DtypeSupport::Status::kNoKernel) throw NoKernel("{}", support.reason);
    if (support.status == DtypeSupport::Status::kUndefined) {
      throw UndefinedDtype("{}, not on {}", support.reason, DtypeShortName(dtype));
    }
    if (arg.role != kData && arg.role != kDataList) continue;
    if (shared && *shared != dtype) {
      throw NoKernel("the reference kernel for {} cannot mix {} with {}", spec.name,
                     DtypeShortName(*shared), DtypeShortName(dtype));
    }
    shared = dtype;
  }
}

void CheckAttrValues(const OpNode& node) {
  for (const pb::AttrDef& attr : node.op->attr()) {
    const pb::AttrValue* value = node.Find(attr.name());
    if (value == nullptr || IsTypeAttr(attr)) continue;
    if (const auto fault = FindValueFault(*value, attr)) {
      throw InvalidInput("attr '{}' {}", Printable(attr.name()), fault->message);
    }
  }
}

void CheckInputCount(const OpNode& node, std::size_t count) {
  const std::size_t wanted = FlatInputArgs(node).size();
  if (count != wanted) throw InvalidInput("the op takes {}, not {}", Count(wanted, "input"), count);
}

void CheckInputs(const OpCall& call) {
  CheckInputCount(call.node, call.inputs.size());
  const std::vector<pb::DataType> dtypes = CallInputDtypes(call.node);
  for (std::size_t i = 0; i < dtypes.size(); ++i) {
    if (call.inputs[i].dtype != dtypes[i]) {
      throw InvalidInput("input {} must be {}, not {}", i, DtypeShortName(dtypes[i]),
                         DtypeShortName(call.inputs[i].dtype));
    }
    call.inputs[i].CheckWellFormed();
  }
}

Shapes InferWith(const OpSpec& spec, const OpNode& node, const std::vector<PartialInput>& inputs) {
  CheckAttrValues(node);
  const MatchedArg first = MatchArgs(spec, *node.op).front();
  if (first.role == kDataList)
    AtLeast(node.Int(first.arg->number_attr()), 1, "the length of the list");
  return spec.infer(ShapeContext(node, inputs));
}

// So no kernel starts on an output that would be too large.
void CheckSizeLimit(Shape shape) {
  std::erase(shape, kUnknownSize);
  NumElements(shape);
}

Tensors RunWith(const OpSpec& spec, const OpCall& call) {
  CheckDtypes(spec, call.node);
  CheckInputs(call);
  std::vector<PartialInput> known;
  for (const Tensor& input : call.inputs) known.push_back({{input.shape}, &input});
  const KernelContext context{call.node, call.inputs, InferWith(spec, call.node, known),
                              CallResultDtypes(call.node)};
  for (const MaybeShape& shape : context.output_shapes) CheckSizeLimit(shape.value_or(Shape{}));
  return spec.run(context);
}

}  // namespace
}  // namespace kernels

Kernel FindKernel(std::string_view op) {
  if (kernels::FindOp(op) == nullptr) return {};
  return [spec = &kernels::GetOp(op)](const OpCall& call) { return kernels::RunWith(*spec, call); };
}

std::vector<Tensor> RunKernel(const OpCall& call) {
  return kernels::RunWith(kernels::GetOp(call.node.op->name()), call);
}

std::vector<std::string> KernelOps() {
  std::vector<std::string> names;
  for (const auto& [name, row] : kernels::AllOps()) names.emplace_back(name);
  return names;
}

std::string_view KernelFamily(std::string_view op) {
  const auto row = kernels::AllOps().find(op);
  return row == kernels::AllOps().end() ? std::string_view{} : row->second.family;
}

DtypeSupport FindDtypeSupport(const pb::OpDef& op, std::string_view attr, pb::DataType dtype) {
  try {
    const kernels::OpSpec& spec = kernels::GetOp(op.name());
    // Outputs that the kernel does not give are a fault of the op, whatever the dtype.
    pb::OpDef matched = op;
    const auto outputs = std::ssize(spec.args.outputs);
    while (!matched.output_arg().empty() && kernels::ResultArgCount(matched) > outputs) {
      matched.mutable_output_arg()->RemoveLast();
    }
    for (const kernels::MatchedArg& arg : kernels::MatchArgs(spec, matched)) {
      const bool is_bool_output = arg.role == kernels::kBoolean &&
                                  FindArg(matched.output_arg(), arg.arg->name()) == arg.arg;
      if (CallTypeAttr(matched, *arg.arg) != attr || is_bool_output) continue;
      DtypeSupport support = kernels::SupportOfArg(spec, arg, dtype);
      if (support.status != DtypeSupport::Status::kRuns) return support;
    }
    return {};
  } catch (const NoKernel& error) {
    return {DtypeSupport::Status::kNoKernel, error.what()};
  }
}

std::vector<PartialShape> InferShapes(const OpNode& node, const std::vector<PartialInput>& inputs) {
  const kernels::OpSpec& spec = kernels::GetOp(node.op->name());
  kernels::CheckInputCount(node, inputs.size());
  std::vector<PartialInput> known = inputs;
  for (PartialInput& input : known) {
    if (input.value == nullptr) continue;
    input.value->CheckWellFormed();
    input.shape.dims = kernels::MergeShapes(input.shape.dims, input.value->shape,
                                            "an input's shape and that of its value");
  }
  std::vector<PartialShape> shapes;
  for (kernels::MaybeShape& shape : kernels::InferWith(spec, node, known)) {
    shapes.push_back({std::move(shape)});
  }
  return shapes;
}

}  // namespace opcompat
