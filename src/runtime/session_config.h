#pragma once

#include <string_view>

// Pieces of a binary ConfigProto. Pieces that are joined give a message with the fields of each.
namespace opcompat::worker {

// intra_op_parallelism_threads (field 2) and inter_op_parallelism_threads (field 5) are 1. Sums
// then have one order, and the parent decides how many cores are used.
inline constexpr std::string_view kOneThread = "\x10\x01\x28\x01";

// graph_options (10) has rewrite_options (10) with min_graph_nodes (17) at 1. The optimizer would
// otherwise skip a small graph.
inline constexpr std::string_view kOptimizerOn = "\x52\x05\x52\x03\x88\x01\x01";

// graph_options (10) has optimizer_options (3) with opt_level (3) at -1, which is L0, and
// rewrite_options (10) with disable_meta_optimizer (19) set.
inline constexpr std::string_view kOptimizerOff =
    "\x52\x12\x1a\x0b\x18\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x52\x03\x98\x01\x01";

}  // namespace opcompat::worker
