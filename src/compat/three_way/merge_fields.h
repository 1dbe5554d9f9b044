#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "compat/three_way/merge_lists.h"

namespace opcompat {

// Merges three versions of a message field by field into `merged`, which must be empty. Returns the
// names of the fields that the sides changed in different ways, which are left as we have them.
// Fields that have only a number count as one field, named "". A summary or a description never
// conflicts: the longer one is taken.
std::vector<std::string> MergeFields(const Versions<const google::protobuf::Message*>& versions,
                                     google::protobuf::Message& merged);

// Of two versions that are equally right, returns the same one whichever side is ours.
template <typename Message>
const Message& PickEither(const Message& ours, const Message& theirs) {
  const std::string our_bytes = ours.SerializeAsString(), their_bytes = theirs.SerializeAsString();
  return std::pair(our_bytes.size(), our_bytes) < std::pair(their_bytes.size(), their_bytes)
             ? theirs
             : ours;
}

}  // namespace opcompat
