#pragma once

#include <string>
#include <vector>

#include "compat/three_way/merge_lists.h"
#include "proto/op_def.pb.h"
#include "registry/finding.h"

namespace opcompat {

// Two changes to one op that no signature can hold together.
struct Collision {
  // The attr or arg, or "" for the op as a whole.
  std::string subject{};
  // It reads the same from either side.
  std::string message{};
  // What each side has there.
  std::string ours{}, theirs{};
  // Set if the collision is about a whole list of args.
  RuleArgs args = RuleArgs::kNone;
};

struct MergedOp {
  // It has the changes of both sides. A part that collides is as we have it.
  pb::OpDef op{};
  std::vector<Collision> collisions{};
};

// Merges an op that both sides have, attr by attr and arg by arg. The base is null if both sides
// added the op. If there is no collision, the result does not depend on which side is ours.
MergedOp MergeOp(const Versions<const pb::OpDef*>& versions);

// The collision of an op that one side removes and the other changes. `ours` or `theirs` is null.
Collision RemovalCollision(const pb::OpDef* ours, const pb::OpDef* theirs);

// "(x: T) -> (y: T); T: {float, double}".
std::string DescribeSignature(const pb::OpDef& op);

}  // namespace opcompat
