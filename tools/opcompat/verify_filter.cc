#include "verify_filter.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// By name, so that a fork's own dtype can be chosen too.
bool NamesDtype(const std::string& name, pb::DataType dtype) {
  return name == DtypeName(dtype) || name == DtypeShortName(dtype) ||
         DtypeFromShortName(name) == dtype;
}

void RequireKnownDtype(const std::string& name, const Registry& registry) {
  std::set<pb::DataType> known(AllDtypes().begin(), AllDtypes().end());
  for (const OpEntry& op : registry.ops()) {
    for (const pb::AttrDef& attr : op.def->attr()) {
      for (const pb::DataType dtype : DtypesIn(attr.allowed_values())) known.insert(dtype);
    }
  }
  std::vector<std::string> names;
  for (const pb::DataType dtype : known) {
    if (NamesDtype(name, dtype)) return;
    names.push_back(DtypeShortName(dtype));
  }
  throw Error("unknown dtype '{}'{}", name, DidYouMean(name, names));
}

}  // namespace

void VerifyFilter::Declare(Arguments& arguments) {
  arguments.Repeated("--op", "NAME", ops_, "Only this op; * and ? match as in a shell");
  arguments.Repeated("--dtype", "NAME", dtypes_, "Only this dtype, such as bfloat16");
}

Selection VerifyFilter::SelectionIn(const Registry& registry) const {
  for (const std::string& pattern : ops_) {
    const auto matches = [&](const OpEntry& op) { return GlobMatches(pattern, op.name()); };
    // Get throws, with the nearest name.
    if (std::ranges::none_of(registry.ops(), matches)) registry.Get(pattern);
  }
  for (const std::string& name : dtypes_) RequireKnownDtype(name, registry);
  return [this](const OpEntry& op, const pb::AttrDef*, pb::DataType dtype) {
    return SelectsOp(op.name()) && SelectsDtype(dtype);
  };
}

bool VerifyFilter::Selects(const RecordedCase& recorded) const {
  const auto is_selected = [&](const Tensor& input) { return SelectsDtype(input.dtype); };
  return SelectsOp(recorded.op) &&
         (dtypes_.empty() || std::ranges::any_of(recorded.inputs, is_selected));
}

bool VerifyFilter::SelectsOp(const std::string& name) const {
  const auto matches = [&](const std::string& pattern) { return GlobMatches(pattern, name); };
  return ops_.empty() || std::ranges::any_of(ops_, matches);
}

bool VerifyFilter::SelectsDtype(pb::DataType dtype) const {
  const auto matches = [&](const std::string& name) { return NamesDtype(name, dtype); };
  return dtypes_.empty() || std::ranges::any_of(dtypes_, matches);
}

}  // namespace opcompat
