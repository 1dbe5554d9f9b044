#pragma once

#include <functional>
#include <string_view>

#include "registry/registry.h"

namespace opcompat {

// Whether to verify the cell of an op's type attr and dtype. `attr` is null for an op with none.
using Selection =
    std::function<bool(const OpEntry& op, const pb::AttrDef* attr, pb::DataType dtype)>;

// Whether `before` has no such op, or does not allow that dtype for that attr.
bool IsDtypeNew(const Registry& before, std::string_view op, std::string_view attr,
                pb::DataType dtype);

// What a change from `before`, which must outlive the result, can have made wrong: each new dtype,
// and all of an op that is new or whose signature differs in more than its lists of dtypes.
Selection ChangesSince(const Registry& before, const Registry& after);

}  // namespace opcompat
