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

// One comparison under way: the pair, and what the rule families have found in it so far.
struct OpChange : OpPair {
  OpChange(const OpEntry& old_entry, const OpEntry& new_entry)
      : OpPair(*old_entry.def, *new_entry.def), entry(new_entry) {}

  // The result can be adjusted until the next call.
  Finding& Add(const Rule& rule, Breaks breaks, std::string subject, std::string message,
               Location location);

  // The new side, which findings point at.
  const OpEntry& entry;
  // Attrs that became inputs and inputs that became attrs. Each is reported once, as a move, and
  // so is neither added nor removed.
  std::unordered_set<std::string_view> moved;
  Findings findings;
};

// An attr that both sides have, with one type.
struct AttrPair {
  const pb::AttrDef& before;
  const pb::AttrDef& after;
  Location location;

  const std::string& name() const { return after.name(); }
};

}  // namespace opcompat
