#include "kernels/call.h"

#include <algorithm>
#include <utility>

#include "kernels/variables.h"
#include "registry/op_def.h"

namespace opcompat {

void InferListLength(OpNode& node, std::size_t input_count) {
  const auto is_list = [](const pb::ArgDef& arg) { return !arg.number_attr().empty(); };
  const ArgList& args = node.op->input_arg();
  if (std::count_if(args.begin(), args.end(), is_list) != 1) return;
  const std::int64_t length = static_cast<std::int64_t>(input_count) - (args.size() - 1);
  node.attrs.emplace(std::find_if(args.begin(), args.end(), is_list)->number_attr(),
                     IntAttr(std::max<std::int64_t>(length, 0)));
}

OpCall MakeCall(const pb::OpDef& op, AttrMap attrs, std::vector<Tensor> inputs) {
  OpCall call{.node = {.op = &op, .attrs = std::move(attrs)}, .inputs = std::move(inputs)};
  InferListLength(call.node, call.inputs.size());
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (std::size_t i = 0; i < std::min(args.size(), call.inputs.size()); ++i) {
    const std::string attr = CallTypeAttr(op, *args[i]);
    if (!attr.empty()) call.node.attrs.emplace(attr, TypeAttr(call.inputs[i].dtype));
  }
  return call;
}

}  // namespace opcompat
