#pragma once

#include <functional>
#include <map>
#include <string>

#include "verify/verify.h"

namespace opcompat {

// Says whether the user lets an op run although it is not plainly a function of numbers.
using OpPermission = std::function<bool(const pb::OpDef&)>;

// Makes `options` cover the ops of `backend` that the judge does not know. One in `references` is
// judged as the op that it names. Any other gets the cross-dtype check: its kernels are compared
// against one another, on inputs that it turns out to accept, so a fault that every dtype shares
// goes unseen.
//
// `hosted` has the backend's own OpDefs, which decide what is safe to run, since a pull request can
// edit the ops under test. Throws if an op in `references` may not be run, or if the stated inputs
// in `options` do not fit their op. `backend`, `hosted` and `options` must outlive the run.
void CoverUnknownOps(Backend& backend, const Registry& hosted,
                     const std::map<std::string, std::string>& references, VerifyOptions& options,
                     const OpPermission& is_allowed = {});

}  // namespace opcompat
