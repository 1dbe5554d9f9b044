#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/fault.h"
#include "model/index/graph_index.h"

namespace opcompat {

// What a fault does on one runtime, mildest first.
enum class Effect {
  kNone,
  kUnchecked,      // We could not check this part of the model.
  kOnlyUnreached,  // The fault is in nodes that are never built or run.
  kRisky,          // The model runs, but may compute something else or fail on some machines.
  kStopsUse,       // The model loads, but a signature fails.
  kStopsLoad,      // The loader fails.
  kStopsImport,    // The loader fails, because TF_GraphImportGraphDef refuses the graph.
};

// What one fault does on one runtime, and which nodes have it.
struct FaultImpact {
  // The worst effect on any loader that was asked about.
  Effect effect = Effect::kNone;
  // The example node is one of those on which the fault has its worst effect.
  NodeTally nodes{};
  // The most important thing that any of the nodes is needed for.
  Purpose purpose = Purpose::kNone;
  // The loaders with which the fault makes the model unusable.
  LoaderSet stopped{};
  // The positions in Model::graphs of the graphs that have it, in ascending order.
  std::vector<std::size_t> graphs{};

  bool Blocks() const { return effect >= Effect::kStopsUse; }
};

struct Usability {
  // If a loader was named, true if it loads the model. Otherwise true if the import accepts the
  // graph.
  bool loads = true;
  // The loaders with which the model does not load or does not run.
  LoaderSet stopped{};
  // If no device or loader was named, what the model needs.
  Need need = Need::kNothing;

  bool usable() const { return stopped.empty(); }
};

struct ModelVerdict : Usability {
  std::map<ModelFault, FaultImpact> faults{};
  // The op and the subject of each fault that says that something was not checked.
  std::set<std::pair<std::string, std::string>> unchecked{};
  // True if something that decides whether the model runs is not known of the runtime.
  bool is_undecided = false;
  // The key is a position in Model::graphs.
  std::map<std::size_t, Usability> graphs{};
};

}  // namespace opcompat
