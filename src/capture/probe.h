#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/graph.pb.h"
#include "proto/release.pb.h"

namespace opcompat {

// A probe is a small graph that tests one thing. The build imports it. If it has a node of this
// name, the build also runs that node on the CPU, with the graph optimizer turned off.
inline constexpr std::string_view kFetchedNode = "y";

struct ProbeOutcome {
  // A crash is a failure of its stage. A probe that hangs is undecided.
  enum class Kind { kUndecided, kImportFails, kRunFails, kPasses };
  Kind kind = Kind::kUndecided;
  std::string message{};

  bool passes() const { return kind == Kind::kPasses; }
  bool fails() const { return kind == Kind::kImportFails || kind == Kind::kRunFails; }
};

// Some probes, and the conclusion that follows from them.
struct Experiment {
  std::vector<pb::GraphDef> probes{};
  // Is given an outcome for each probe, and a record that already has its ops and kernels.
  std::function<void(const std::vector<ProbeOutcome>&, pb::ReleaseRecord&)> conclude{};
};

// What the import accepts: unknown attrs, producers, functions and dtypes.
std::vector<Experiment> ImportExperiments();
// Whether XLA compiles a function, and which versions of XlaCallModule run.
std::vector<Experiment> XlaExperiments();
// Adds the ops that XLA compiles, given the build's kernels after those experiments.
void AddCompiledOps(const pb::KernelList& kernels, pb::ReleaseRecord& record);
// What registered CPU kernels refuse. There is one for each op of data/capture/kernels.tsv.
std::vector<Experiment> KernelExperiments();

// Reads a graph from data/capture.
pb::GraphDef ReadProbeGraph(const std::string& file_name);

// Returns the attr of the node, which is added if the node lacks it.
pb::AttrValue& ProbeAttr(pb::NodeDef& node, const std::string& name);

// The first node of the graph's first function.
pb::NodeDef& FunctionBodyOf(pb::GraphDef& graph);

}  // namespace opcompat
