#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "pbtxt/op_entry.h"
#include "registry/finding.h"
#include "registry/op_def.h"

namespace opcompat {

// Two signatures of one op.
struct OpPair {
  OpPair(const pb::OpDef& old_op, const pb::OpDef& new_op)
      : before(old_op), after(new_op), old_attrs(old_op), new_attrs(new_op) {}

  const pb::OpDef& before;
  const pb::OpDef& after;
  AttrIndex old_attrs, new_attrs;
};

// Which graphs a change breaks.
enum class Breaks { kNone, kOldGraphs, kNewGraphs, kBoth };

Finding MakeChange(const Rule& rule, Breaks breaks, const std::string& op, std::string subject,
                   std::string message, Location location);

// The state of one comparison: the two signatures and the findings so far.
struct OpChange : OpPair {
  OpChange(const OpEntry& old_entry, const OpEntry& new_entry)
      : OpPair(*old_entry.def, *new_entry.def), entry(new_entry) {}

  // Adds a finding and returns it for adjustment. The reference is valid until the next call.
  Finding& Add(const Rule& rule, Breaks breaks, std::string subject, std::string message,
               Location location);

  // The entry of the new op, which supplies the locations of findings.
  const OpEntry& entry;
  // Attrs that became inputs and inputs that became attrs. Each is reported once, as a move, and
  // so is neither added nor removed.
  std::unordered_set<std::string_view> moved;
  Findings findings;
};

// An attr that the old and the new op both have, with the same type.
struct AttrPair {
  const pb::AttrDef& before;
  const pb::AttrDef& after;
  Location location;

  const std::string& name() const { return after.name(); }
};

}  // namespace opcompat
