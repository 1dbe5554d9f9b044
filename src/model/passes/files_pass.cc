#include "model/passes/files_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "graph/file/checkpoint_index.h"
#include "graph/file/model_writer.h"
#include "graph/file/wire.h"
#include "graph/node_values.h"
#include "graph/walk.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kFileMissing{
    .id = "file-missing",
    .severity = Severity::kError,
    .why =
        "A SavedModel's folder lacks a file of its variables or one of its assets, the file is "
        "cut off or is only a Git LFS pointer, or a variable is not in it. An asset that nothing "
        "reads is a warning.",
    .example = "Only saved_model.pb was copied to the server.",
    .fix = "Copy the whole folder, with its variables and assets.",
};

namespace {

using std::filesystem::path;

constexpr const char* kIndexFile = "variables/variables.index";

// Returns what is wrong with a file, as the rest of a sentence about it, or nullopt.
std::optional<std::string> ProblemOfFile(const path& file, std::uint64_t least_size = 0) {
  std::error_code absent;
  const auto status = std::filesystem::status(file, absent);
  if (!exists(status)) return "is missing";
  if (!is_regular_file(status)) return std::nullopt;
  constexpr std::size_t kSampleBytes = 64;
  std::string start(kSampleBytes, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), kSampleBytes);
  if (IsLfsPointer(start)) return "is a Git LFS pointer";
  return file_size(file, absent) < least_size ? std::optional("is cut off") : std::nullopt;
}

ModelFault FileFault(const std::string& file, const std::string& problem, LoaderSet loaders) {
  const std::string name = Abbreviate(file, kLongestName);
  return {.rule = &kFileMissing,
          .subject = name,
          .problem = fmt::format("{} {}, which is fatal", name, problem),
          .stage = Stage::kLoading,
          .loaders = loaders,
          .cause = fmt::format("{}, which {}", name, problem),
          .depends_on_ops = false,
          .is_broken_model = true};
}

bool RestoresVariables(const Graph& graph) {
  return std::ranges::any_of(
      NodeWalker(graph.main()).Needs({graph.restore_op.node}), [&](int node) {
        const std::string& op = graph.main().nodes[node].op();
        return op == "VarHandleOp" || op.starts_with("Variable") || op.starts_with("Mutable");
      });
}

// Returns the names of the tensors that the restore op asks the checkpoint for.
std::set<std::string, std::less<>> RestoredNames(const GraphIndex& index) {
  std::set<std::string, std::less<>> names;
  const std::vector<Body>& bodies = index.graph().bodies;
  for (int body = 0; std::cmp_less(body, bodies.size()); ++body) {
    const std::vector<Node>& nodes = bodies[body].nodes;
    std::set<int> lists;
    for (int node = 0; std::cmp_less(node, nodes.size()); ++node) {
      if (nodes[node].op() == "RestoreV2" && nodes[node].inputs.size() > 1 &&
          index.SiteOf(body, node).purpose == Purpose::kRestore) {
        lists.insert(nodes[node].inputs[1].node);
      }
    }
    for (const int list : lists) {
      if (list == kNowhere || nodes[list].op() != "Const") continue;
      if (const auto constant = ReadConstant(nodes[list], kMaxModelBytes)) {
        names.insert(constant->tensor.string_val().begin(), constant->tensor.string_val().end());
      }
    }
  }
  return names;
}

// Compares the index of the checkpoint with the files that it lists, and with the restore op.
std::optional<ModelFault> FindCheckpointFault(const path& folder, const GraphIndex& graph,
                                              LoaderSet readers) try {
  std::set<std::string, std::less<>> lacking = RestoredNames(graph);
  const std::optional<CheckpointIndex> index =
      ReadCheckpointIndex(ReadFileUntracked(folder / kIndexFile), [&](std::string_view name) {
        if (const auto found = lacking.find(name); found != lacking.end()) lacking.erase(found);
      });
  if (!index) {
    ModelFault fault = FileFault(kIndexFile, "", LoaderSet::All());
    fault.problem = fmt::format("{} is compressed, so the variables are unchecked", kIndexFile);
    fault.stage = Stage::kUnchecked;
    return fault;
  }
  for (const auto& [shard, size] : index->shard_sizes) {
    const std::string file =
        fmt::format("variables/variables.data-{:05}-of-{:05}", shard, index->shard_count);
    if (const auto problem = ProblemOfFile(folder / file, size)) {
      return FileFault(file, *problem, readers);
    }
  }
  if (lacking.empty()) return std::nullopt;
  ModelFault fault = FileFault(
      kIndexFile, fmt::format("lacks '{}'", Abbreviate(*lacking.begin(), kLongestName)), readers);
  fault.workaround = "use the variables that were saved together with this graph";
  return fault;
} catch (const MalformedWire& error) {
  return FileFault(kIndexFile, fmt::format("is {}", error.what()), readers);
}

// Python reads the checkpoint even for a model without variables. The C++ loader skips the restore
// op if there is no index, and fails only on reading a variable.
std::optional<ModelFault> FindVariablesFault(const path& folder, const GraphIndex& index) {
  const Graph& graph = index.graph();
  if (graph.restore_op.name.empty() && graph.objects.nodes().empty()) return std::nullopt;
  const bool has_variables = RestoresVariables(graph);
  std::error_code absent;
  // The first format of checkpoints was a single file.
  if (is_regular_file(folder / "variables/variables", absent)) return std::nullopt;
  const LoaderSet without_variables{Loader::kPython, Loader::kSession};
  const LoaderSet seekers = has_variables ? LoaderSet::All() : without_variables;
  if (!exists(folder / "variables", absent)) return FileFault("variables/", "is missing", seekers);
  if (const auto problem = ProblemOfFile(folder / kIndexFile)) {
    return FileFault(kIndexFile, *problem, seekers);
  }
  if (!is_regular_file(folder / kIndexFile, absent)) {
    return FileFault(kIndexFile, "is not a file", seekers);
  }
  if (!has_variables && graph.objects.nodes().empty()) return std::nullopt;
  return FindCheckpointFault(folder, index,
                             has_variables ? LoaderSet::All() : LoaderSet{Loader::kPython});
}

// Returns the nodes whose value reaches a node that runs and does more than pass it on. TensorFlow
// 2 keeps the path of an asset in a variable.
std::vector<bool> FindReadNodes(const GraphIndex& index) {
  const std::vector<Node>& nodes = index.graph().main().nodes;
  std::vector<bool> is_read(nodes.size());
  for (const Signature& signature : index.graph().signatures) {
    for (const SignatureTensor& output : signature.outputs) {
      if (output.node != kNowhere) is_read[output.node] = true;
    }
  }
  // The second sweep goes on from the variables that the first found to be read.
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (int position = static_cast<int>(nodes.size()) - 1; position >= 0; --position) {
      const Node& node = nodes[position];
      if (!index.SiteOf(0, position).Runs() || node.inputs.empty()) continue;
      const bool assigns = node.op() == "AssignVariableOp" || node.op() == "Assign";
      const bool passes_on = assigns || node.op() == "Identity" || node.op() == "ReadVariableOp";
      const int result = assigns ? node.inputs.front().node : position;
      if (passes_on && (result == kNowhere || !is_read[result])) continue;
      for (const TensorSource& input : node.inputs) {
        if (input.node != kNowhere) is_read[input.node] = true;
      }
    }
  }
  return is_read;
}

void AddAssetFaults(const path& folder, const GraphIndex& index, FaultsBySite& faults) {
  std::optional<std::vector<bool>> is_read;
  for (const Asset& asset : index.graph().assets) {
    const std::string file = "assets/" + asset.file;
    const std::optional<std::string> problem = ProblemOfFile(folder / file);
    if (!problem) continue;
    if (!is_read) is_read = FindReadNodes(index);
    ModelFault fault = FileFault(file, *problem, LoaderSet::All());
    const bool has_signatures = !index.graph().signatures.empty();
    if (has_signatures && asset.node != kNowhere && !(*is_read)[asset.node]) {
      fault.problem = fmt::format("{} {}, though nothing reads it", fault.subject, *problem);
      fault.stage = Stage::kRisk;
    }
    faults[fault][{}];
  }
}

}  // namespace

std::unique_ptr<Pass> MakeFilesPass(const PassContext& context) {
  FaultsBySite faults;
  if (const std::optional<std::string> folder = SavedModelFolderOf(*context.model.file)) {
    if (const auto fault = FindVariablesFault(*folder, context.index)) faults[*fault][{}];
    AddAssetFaults(*folder, context.index, faults);
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
