#pragma once

#include <memory>

#include "lite/lite_judge.h"
#include "lite/runtime_claim.h"
#include "report/report.h"

namespace opcompat {

// What a TFLite file says about its runtime, and the ops that it has.
std::shared_ptr<const Section> MakeLiteSection(const LiteJudge& judge, const RuntimeClaim& claim);

}  // namespace opcompat
