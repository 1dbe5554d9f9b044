#include "registry/op_filter.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// Compares names, so that a fork's own dtype can be chosen too.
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

void OpFilter::Validate(const Registry& registry) const {
  for (const std::string& pattern : ops) {
    const auto matches = [&](const OpEntry& op) { return GlobMatches(pattern, op.name()); };
    // Get throws the error that suggests the nearest name.
    if (std::ranges::none_of(registry.ops(), matches)) registry.Get(pattern);
  }
  for (const std::string& name : dtypes) RequireKnownDtype(name, registry);
}

bool OpFilter::SelectsOp(const std::string& name) const {
  const auto matches = [&](const std::string& pattern) { return GlobMatches(pattern, name); };
  return ops.empty() || std::ranges::any_of(ops, matches);
}

bool OpFilter::SelectsDtype(pb::DataType dtype) const {
  const auto matches = [&](const std::string& name) { return NamesDtype(name, dtype); };
  return dtypes.empty() || std::ranges::any_of(dtypes, matches);
}

}  // namespace opcompat
