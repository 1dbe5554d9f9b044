#include "model/passes/saved_model/files_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/file.h"
#include "base/text.h"
#include "graph/file/checkpoint_index.h"
#include "graph/file/model_writer.h"
#include "graph/file/wire.h"
#include "graph/walk.h"
#include "model/index/file_reads.h"
#include "model/model_rules.h"
#include "registry/dtype.h"

namespace opcompat {

const Rule kFileMissing{
    .id = "file-missing",
    .severity = Severity::kError,
    .why =
        "A SavedModel's folder lacks a file of its variables or one of its assets, or has only a "
        "Git LFS pointer. Or the variables are cut off, one is absent or has another dtype or "
        "shape, or a table's asset is empty. It is a warning if nothing reads the asset, or if a "
        "node reads a file outside the model.",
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

std::string DimsText(const pb::TensorShapeProto& shape) {
  std::vector<std::string> dims;
  for (const auto& dim : shape.dim())
    dims.push_back(dim.size() < 0 ? "?" : std::to_string(dim.size()));
  return Abbreviate("[" + Join(dims, ",") + "]", kLongestName);
}

bool FitsDeclaredShape(const pb::TensorShapeProto& saved, const pb::TensorShapeProto& declared) {
  return declared.unknown_rank() ||
         std::equal(saved.dim().begin(), saved.dim().end(), declared.dim().begin(),
                    declared.dim().end(), [](const auto& has, const auto& wants) {
                      return wants.size() < 0 || has.size() == wants.size();
                    });
}

ModelFault OtherCheckpoint(const std::string& problem, LoaderSet loaders) {
  ModelFault fault = FileFault(kIndexFile, problem, loaders);
  fault.workaround = "use the variables that were saved together with this graph";
  return fault;
}

// Python checks the shape of every variable that it rebuilds from an object.
std::optional<ModelFault> CompareSavedTensor(std::string_view name,
                                             const pb::BundleEntryProto& saved,
                                             const RestoredTensor& wanted, const Graph& graph,
                                             LoaderSet readers) {
  const auto differs = [&](std::string_view has, std::string_view wants) {
    return fmt::format("has '{}' as {} instead of {}", Abbreviate(name, kLongestName), has, wants);
  };
  if (wanted.dtype != pb::DT_INVALID && saved.dtype() != wanted.dtype) {
    return OtherCheckpoint(differs(DtypeShortName(saved.dtype()), DtypeShortName(wanted.dtype)),
                           readers);
  }
  if (wanted.shape == nullptr || FitsDeclaredShape(saved.shape(), *wanted.shape))
    return std::nullopt;
  if (!wanted.needs_shape && graph.objects.nodes().empty()) return std::nullopt;
  return OtherCheckpoint(differs(DimsText(saved.shape()), DimsText(*wanted.shape)),
                         wanted.needs_shape ? readers : LoaderSet{Loader::kPython});
}

// Compares the index of the checkpoint with the files that it lists, and with the restore op.
std::optional<ModelFault> FindCheckpointFault(const path& folder, const GraphIndex& graph,
                                              LoaderSet readers) try {
  RestoredTensors lacking = FindRestoredTensors(graph);
  std::optional<ModelFault> mismatch;
  const auto compare = [&](std::string_view name, const pb::BundleEntryProto& saved) {
    const auto wanted = lacking.find(name);
    if (wanted == lacking.end()) return;
    if (!mismatch || mismatch->loaders != readers) {
      if (auto fault = CompareSavedTensor(name, saved, wanted->second, graph.graph(), readers))
        mismatch = std::move(fault);
    }
    lacking.erase(wanted);
  };
  const std::optional<CheckpointIndex> index =
      ReadCheckpointIndex(ReadFileUntracked(folder / kIndexFile), compare);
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
  if (lacking.empty()) return mismatch;
  return OtherCheckpoint(
      fmt::format("lacks '{}'", Abbreviate(lacking.begin()->first, kLongestName)), readers);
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

// A table cannot be filled from an empty file. Other readers may get by with one.
void AddReadFaults(const std::optional<std::string>& folder, const GraphIndex& index,
                   FaultsBySite& faults) {
  for (const FileRead& read : FindFileReads(index)) {
    if (read.asset == nullptr) {
      ModelFault fault = FileFault(read.constant_path, "is outside the model", LoaderSet::All());
      fault.problem = fmt::format(
          "'{}' is read but is not an asset, so it must exist on the machine", fault.subject);
      fault.stage = Stage::kRisk;
      fault.workaround = "export the model with the file as an asset";
      faults[fault][{}].Add(read.reader);
      continue;
    }
    const std::string file = "assets/" + read.asset->file;
    std::error_code absent;
    if (!folder || file_size(path(*folder) / file, absent) != 0) continue;
    ModelFault fault = FileFault(file, "is empty", LoaderSet::All());
    if (!read.fills_table) {
      fault.problem = fmt::format("{} is empty, and is read", fault.subject);
      fault.stage = Stage::kRisk;
    }
    faults[fault][{}].Add(read.reader);
  }
}

}  // namespace

std::unique_ptr<Pass> MakeFilesPass(const PassContext& context) {
  FaultsBySite faults;
  const std::optional<std::string> folder = SavedModelFolderOf(*context.model.file);
  if (context.model.IsSavedModel()) AddReadFaults(folder, context.index, faults);
  if (folder) {
    if (const auto fault = FindVariablesFault(*folder, context.index)) faults[*fault][{}];
    AddAssetFaults(*folder, context.index, faults);
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
