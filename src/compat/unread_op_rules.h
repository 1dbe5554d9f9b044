#pragma once

#include "registry/finding.h"
#include "registry/registry.h"

// Judges what a C++ source registers besides the ops that were read; see registry/unread_ops.h.
namespace opcompat {

extern const Rule kRegistrationUnchecked, kHiddenOpChanged;

RuleList UnreadOpRules();

// Turns the `op-removed` of each op that `after` may register directly into a
// `registration-unchecked`. `before` is the source that had the ops, or null for a history. If it
// is C++ too, the code that both sides have is no excuse, since that code did not register those
// ops before.
void DoubtRemovals(Findings& findings, const Registry* before, const Registry& after);

// Turns a `registration-unchecked` back into an `op-removed` wherever `before` shows that it is
// one.
void ConfirmRemovals(Findings& findings, const Registry& before, const Registry& after);

// Returns the changes to registrations that undefined macros hide, and to code that registers ops
// directly. There are none unless both sides are C++.
Findings DiffUnreadOps(const Registry& before, const Registry& after);

}  // namespace opcompat
