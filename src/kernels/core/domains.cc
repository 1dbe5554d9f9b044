#include "kernels/core/domains.h"

#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

std::string WhyNoKernel(pb::DataType dtype) {
  const std::string name = DtypeShortName(dtype);
  const DtypeKind kind = KindOf(dtype);
  if (kind == DtypeKind::kUnknown) return fmt::format("the layout of {} is not known", name);
  if (kind == DtypeKind::kHandle) return fmt::format("a {} exists only inside TensorFlow", name);
  if (kind == DtypeKind::kQuantized) {
    return fmt::format("arithmetic on {} needs a scale, which the op does not take", name);
  }
  if ((Only(kind) & kCompact) != 0) return fmt::format("{} is only moved, cast and compared", name);
  return fmt::format("there is no reference kernel for {}", name);
}

}  // namespace

DtypeSupport SupportIn(const Domain& domain, pb::DataType dtype, std::string_view subject) {
  const Kinds kind = Only(KindOf(dtype));
  if ((kind & domain.runs) != 0) return {};
  if ((kind & domain.unimplemented) != 0 || KindOf(dtype) == DtypeKind::kUnknown) {
    return {DtypeSupport::Status::kNoKernel, WhyNoKernel(dtype)};
  }
  return {DtypeSupport::Status::kUndefined,
          fmt::format("{} is defined only on {}", subject, domain.description)};
}

}  // namespace opcompat::kernels
