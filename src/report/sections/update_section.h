#pragma once

#include <memory>

#include "history/update_plan.h"
#include "report/report.h"

namespace opcompat {

// Lists the entries that `update` appended and dropped. If `is_done` is false, lists those that it
// would append and drop.
std::shared_ptr<const Section> MakeUpdateSection(const UpdatePlan& plan, bool is_done);

}  // namespace opcompat
