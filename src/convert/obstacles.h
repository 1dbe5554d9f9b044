#pragma once

#include <functional>

#include "convert/convert.h"
#include "model/summary/assessment.h"

// Whether a conversion has succeeded, which asks more than that `model` finds no error.
namespace opcompat {

// Returns true if the fault keeps the model from doing on a target what it did before. Besides an
// error, that is an ignored attr, and any warning or unchecked kernel that the newest measured
// release does not share, such as the need for a GPU.
bool IsObstacle(const AssessedFault& assessed, ModelJudge& judge, Targets& loader);

// Returns true if there is no obstacle, and no target is in doubt.
bool IsReached(const Assessment& assessment, ModelJudge& judge, Targets& loader);

// Returns the oldest bundled release that a conversion reaches with the loader, the device and the
// custom ops of `like`, or null. `read` gives the original model, as often as it is needed.
const Release* FindOldestReachable(const std::function<Model()>& read, const Target& like,
                                   Targets& loader, const JudgeOptions& options);

}  // namespace opcompat
