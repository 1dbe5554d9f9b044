#pragma once

#include <memory>

#include "history/update_plan.h"
#include "report/report.h"

namespace opcompat {

// What `update` appended and dropped or, if `is_done` is false, would.
std::shared_ptr<const Section> MakeUpdateSection(const UpdatePlan& plan, bool is_done);

}  // namespace opcompat
