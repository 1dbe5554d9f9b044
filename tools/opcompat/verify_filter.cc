#include "verify_filter.h"

#include <algorithm>

namespace opcompat {

void VerifyFilter::Declare(Arguments& arguments) {
  arguments.Repeated("--op", "NAME", filter_.ops, "Only this op; * and ? match as in a shell");
  arguments.Repeated("--dtype", "NAME", filter_.dtypes, "Only this dtype, such as bfloat16");
}

Selection VerifyFilter::SelectionIn(const Registry& registry) const {
  filter_.Validate(registry);
  return [this](const OpEntry& op, const pb::AttrDef*, pb::DataType dtype) {
    return filter_.SelectsOp(op.name()) && filter_.SelectsDtype(dtype);
  };
}

bool VerifyFilter::Selects(const RecordedCase& recorded) const {
  const auto is_selected = [&](const Tensor& input) { return filter_.SelectsDtype(input.dtype); };
  return filter_.SelectsOp(recorded.op) &&
         (filter_.dtypes.empty() || std::ranges::any_of(recorded.inputs, is_selected));
}

}  // namespace opcompat
