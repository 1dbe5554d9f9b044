#include "model/passes/constant_pass.h"

#include <fmt/format.h>

#include <utility>

#include "graph/node_def.h"
#include "graph/node_values.h"
#include "model/model_rules.h"
#include "registry/dtype.h"

namespace opcompat {

std::unique_ptr<Pass> MakeConstantPass(const PassContext& context) {
  FaultsBySite faults;
  const std::vector<Body>& bodies = context.graph().bodies;
  for (int body = 0; std::cmp_less(body, bodies.size()); ++body) {
    for (int position = 0; std::cmp_less(position, bodies[body].nodes.size()); ++position) {
      const Node& node = bodies[body].nodes[position];
      if (node.op() != "Const") continue;
      const pb::AttrValue* dtype = FindNodeAttr(node.form->node, "dtype");
      if (dtype == nullptr || dtype->value_case() != pb::AttrValue::kType) continue;
      const std::optional<NodeConstant> constant = ReadConstant(node, 0);
      if (!constant || constant->tensor.dtype() == pb::DT_INVALID ||
          constant->tensor.dtype() == dtype->type())
        continue;
      const ModelFault fault{
          .rule = &kAttrValue,
          .op = "Const",
          .subject = "value",
          .problem =
              fmt::format("attr 'value' holds {} but attr 'dtype' is {}, which fails",
                          DtypeShortName(constant->tensor.dtype()), DtypeShortName(dtype->type())),
          .stage = Stage::kRun,
          .workaround = "give the tensor the dtype that the node declares",
          .depends_on_ops = false,
          .is_broken_model = true};
      faults[fault][context.index.SiteOf(body, position)].Add(
          context.index.TallyOf(body, position));
    }
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
