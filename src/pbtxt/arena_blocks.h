#pragma once

#include <google/protobuf/arena.h>

namespace opcompat {

// Options for an arena whose blocks come from huge pages, where the kernel allows those. Otherwise
// the page faults of a new arena take a tenth of a check.
google::protobuf::ArenaOptions HugePageArenaOptions();

}  // namespace opcompat
