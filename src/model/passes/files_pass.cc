#include "model/passes/files_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "graph/file/model_writer.h"
#include "graph/walk.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kFileMissing{
    .id = "file-missing",
    .severity = Severity::kError,
    .why =
        "A SavedModel's folder lacks a file of its variables or one of its assets, or the file is "
        "only a Git LFS pointer. An asset that nothing reads is a warning.",
    .example = "Only saved_model.pb was copied to the server.",
    .fix = "Copy the whole folder, with its variables and assets.",
};

namespace {

using std::filesystem::path;

// Returns what is wrong with a file, as the rest of a sentence about it, or nullopt.
std::optional<std::string> ProblemOfFile(const path& file) {
  std::error_code absent;
  const auto status = std::filesystem::status(file, absent);
  if (!exists(status)) return "is missing";
  if (!is_regular_file(status)) return std::nullopt;
  constexpr std::size_t kSampleBytes = 64;
  std::string start(kSampleBytes, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), kSampleBytes);
  return IsLfsPointer(start) ? std::optional("is a Git LFS pointer") : std::nullopt;
}

// The name of each shard says how many there are.
std::vector<std::string> ShardNames(const path& folder) {
  constexpr std::string_view kDigits = "00000";
  int count = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "variables", absent)) {
    const std::string name = entry.path().filename();
    if (!GlobMatches("variables.data-[0-9]*-of-?????", name)) continue;
    const int named = ParseInteger<int>(name.substr(name.size() - kDigits.size())).value_or(0);
    // Shards of an earlier save may be left over, so the smallest set counts.
    if (named > 0 && (count == 0 || named < count)) count = named;
  }
  count = std::max(count, 1);
  std::vector<std::string> names;
  names.reserve(count);
  for (int shard = 0; shard < count; ++shard) {
    names.push_back(fmt::format("variables/variables.data-{:05}-of-{:05}", shard, count));
  }
  return names;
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

// Python reads the checkpoint even for a model without variables. The C++ loader skips the restore
// op if there is no index, and fails only on reading a variable.
std::optional<ModelFault> FindVariablesFault(const path& folder, const Graph& graph) {
  if (graph.restore_op.name.empty() && graph.objects.nodes().empty()) return std::nullopt;
  const bool has_variables = RestoresVariables(graph);
  std::error_code absent;
  // The first format of checkpoints was a single file.
  if (is_regular_file(folder / "variables/variables", absent)) return std::nullopt;
  const std::string index =
      exists(folder / "variables", absent) ? "variables/variables.index" : "variables/";
  if (const auto problem = ProblemOfFile(folder / index)) {
    const bool stops_all = has_variables || exists(folder / index, absent);
    return FileFault(index, *problem,
                     stops_all ? LoaderSet::All() : LoaderSet{Loader::kPython, Loader::kSession});
  }
  if (!has_variables && graph.objects.nodes().empty()) return std::nullopt;
  for (const std::string& shard : ShardNames(folder)) {
    if (const auto problem = ProblemOfFile(folder / shard)) {
      return FileFault(shard, *problem,
                       has_variables ? LoaderSet::All() : LoaderSet{Loader::kPython});
    }
  }
  return std::nullopt;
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
    if (const auto fault = FindVariablesFault(*folder, context.graph())) faults[*fault][{}];
    AddAssetFaults(*folder, context.index, faults);
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
