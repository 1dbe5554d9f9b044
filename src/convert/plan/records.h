#pragma once

#include "convert/plan/body_editor.h"

// What a graph says about itself, which a conversion must keep true.
namespace opcompat {

// Makes a meta graph's own op list have the ops in use, as the target has them. An op keeps its
// entry if the target lacks it, or lacks an attr that its nodes still have.
void UpdateOwnOps(const Graph& graph, const OpsInUse& in_use, const Target& target,
                  FileEdits& edits);

// Lowers the graph's producer version to the target's. `graph_defs` are in the wire format.
void UpdateVersions(const Graph& graph, const std::vector<std::string_view>& graph_defs,
                    const Target& target, FileEdits& edits);

}  // namespace opcompat
