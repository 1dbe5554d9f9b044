#pragma once

#include <map>
#include <string>

#include "verify/verify.h"

namespace opcompat {

// Makes `options` cover the ops of `backend` that the judge does not know. One in `references` is
// judged as the op that it names. Any other gets the cross-dtype check: its kernels are compared
// against one another, on inputs that it turns out to accept, so a fault that every dtype shares
// goes unseen.
//
// `hosted` has the backend's own OpDefs, which decide what is safe to run, since a pull request can
// edit the ops under test. Throws if an op in `references` is not safe. All must outlive the run.
void CoverUnknownOps(Backend& backend, const Registry& hosted,
                     const std::map<std::string, std::string>& references, VerifyOptions& options);

}  // namespace opcompat
