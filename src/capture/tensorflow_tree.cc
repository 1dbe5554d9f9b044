#include "capture/tensorflow_tree.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "capture/record.h"
#include "extract/tensorflow/tree_headers.h"
#include "registry/op_def.h"
#include "release/bundle.h"

namespace opcompat {
namespace {

constexpr std::string_view kVersionHeader = "core/public/version.h";

// The folders whose ops are linked into a default build. The rest of the tree registers ops for
// tests, examples and optional parts.
constexpr std::array kOpFolders{"core/ops",
                                "core/tpu/ops",
                                "core/user_ops",
                                "compiler/jit/ops",
                                "compiler/mlir/quantization",
                                "compiler/mlir/tensorflow/ops",
                                "compiler/tf2xla/ops",
                                "distribute/experimental/rpc",
                                "dtensor/cc",
                                "lite/delegates/flex"};

// Code that registers ops in ways that cannot be read: through the C API, under names that it
// computes, or in some builds only.
constexpr std::array kUnreadOpSources{"c/kernels/ops", "contrib/cloud/ops", "contrib/rnn/ops",
                                      "core/ops/mkl_array_ops.cc", "core/ops/tpu_embedding_ops.cc"};

// Returns the path of the folder tensorflow/.
std::string PackageFolderOf(const TreePath& place) {
  return place.tree->Has(JoinPath(place.path, kVersionHeader)) ? place.path
                                                               : JoinPath(place.path, "tensorflow");
}

std::string TextIfPresent(const FileTree& tree, const std::string& path) {
  return tree.KindOf(path) == FileTree::Kind::kFile ? tree.Read({path}).front() : "";
}

pb::ReleaseFacts ReadTreeVersions(const FileTree& tree, const std::string& folder) {
  const std::string path = JoinPath(folder, kVersionHeader);
  const std::string header = TextIfPresent(tree, path);
  const auto number = [&](std::string_view macro) {
    if (const std::optional<int> value = ParseInteger<int>(DefinedValue(header, macro)))
      return *value;
    throw Error("{}: it does not define {} as a number", tree.Label(path), macro);
  };
  pb::ReleaseFacts facts;
  facts.set_origin(pb::ReleaseFacts::SOURCE);
  facts.set_graph_def_version(number("TF_GRAPH_DEF_VERSION"));
  facts.set_min_consumer(number("TF_GRAPH_DEF_VERSION_MIN_CONSUMER"));
  facts.set_min_producer(number("TF_GRAPH_DEF_VERSION_MIN_PRODUCER"));
  // From 2.20 on, the release's own version is in a Bazel file.
  facts.set_version(
      DefinedValue(TextIfPresent(tree, JoinPath(folder, "tf_version.bzl")), "TF_VERSION"));
  if (!ParseVersion(facts.version())) {
    facts.set_version(VersionText(
        {number("TF_MAJOR_VERSION"), number("TF_MINOR_VERSION"), number("TF_PATCH_VERSION")}));
  }
  return facts;
}

// Returns a position in the bundle. The GraphDef version tells best how far apart two releases are,
// but old releases share theirs.
int NearestMeasured(const pb::ReleaseFacts& facts, const Bundle& bundle) {
  const VersionNumber version = ParseVersion(facts.version()).value();
  std::map<std::array<int, 3>, int> by_distance;
  for (int index = 0; index < bundle.release_count(); ++index) {
    const pb::ReleaseFacts& other = bundle.FactsOf(index);
    if (other.origin() == pb::ReleaseFacts::DATED) continue;
    const VersionNumber number = ParseVersion(other.version()).value();
    by_distance[{static_cast<int>(!IsSameMinorVersion(number, version)),
                 std::abs(other.graph_def_version() - std::max(facts.graph_def_version(), 0)),
                 std::abs(number[1] - version[1])}] = index;
  }
  return by_distance.begin()->second;
}

// The bundled release whose ops are most like the tree's. It may be a dated one.
const Release& NearestBundled(const pb::ReleaseFacts& facts, const Catalog& catalog) {
  const VersionNumber version = ParseVersion(facts.version()).value();
  for (const Release& release : catalog.all()) {
    if (IsSameMinorVersion(release.number, version)) return release;
  }
  return *catalog.Find(facts.behaviour_from()).release;
}

pb::OpList ReadTreeOps(const FileTree& tree, const std::string& folder, const CppOptions& options,
                       Sources& sources) {
  std::vector<std::string> folders;
  for (const char* name : kOpFolders) {
    if (HoldsCpp(tree, JoinPath(folder, name))) folders.push_back(JoinPath(folder, name));
  }
  CppReading reading;
  pb::OpList ops;
  for (const OpEntry& op :
       sources.cpp_reader().ReadOpsOfFiles(tree, folder, folders, options, reading))
    *ops.add_op() = *op.def;
  if (ops.op().empty()) throw Error("{}: empty: its C++ registers no ops", tree.Label(folder));
  for (Finding& finding : reading.findings) {
    if (finding.severity != Severity::kInfo && !IsInternalName(finding.op))
      sources.options().on_finding(std::move(finding));
  }
  return ops;
}

// Which kernels a build has depends on macros that only the build system defines, so this list is
// never taken as whole, and its many findings are dropped.
std::optional<pb::KernelList> ReadTreeKernels(const FileTree& tree, const std::string& folder,
                                              const CppOptions& options, Sources& sources) {
  const std::string path = JoinPath(folder, "core/kernels");
  if (!HoldsCpp(tree, path)) return std::nullopt;
  CppReading reading;
  pb::KernelList kernels;
  for (KernelEntry& kernel : sources.cpp_reader().ReadKernels(tree, path, options, reading))
    *kernels.add_kernel() = std::move(kernel.def);
  return kernels;
}

std::string UnreadCodeOf(const FileTree& tree, const std::string& folder) {
  std::string code;
  for (const char* name : kUnreadOpSources) {
    const std::string path = JoinPath(folder, name);
    code += TextIfPresent(tree, path);
    if (tree.KindOf(path) != FileTree::Kind::kFolder) continue;
    for (const FileTree::Entry& file : tree.List(path)) code += TextIfPresent(tree, file.path);
  }
  return code;
}

// Old releases register the ops that load and retrieve TPU embeddings in a loop.
bool IsNamedIn(const std::string& code, const std::string& op) {
  const bool is_per_table =
      op.starts_with("LoadTPUEmbedding") || op.starts_with("RetrieveTPUEmbedding");
  return code.find(is_per_table ? "RegisterPerTableLoadAndRetrieveOps" : '"' + op + '"') !=
         std::string::npos;
}

// Copies the ops that the unread code names, and those that the Python package registers.
void AssumeUnreadOps(const std::string& unread_code, const Release& nearest,
                     pb::ReleaseFacts& facts, pb::OpList& ops) {
  for (const OpEntry& op : nearest.contents->AllOps().ops()) {
    const bool is_python_only = nearest.python_only_ops.contains(op.name());
    if (!is_python_only && !IsNamedIn(unread_code, op.name())) continue;
    if (std::ranges::count(ops.op(), op.name(), &pb::OpDef::name) > 0) continue;
    *ops.add_op() = *op.def;
    facts.add_assumed_op(op.name());
    if (is_python_only) facts.add_python_only_op(op.name());
  }
}

}  // namespace

bool IsTensorFlowTree(const TreePath& place) {
  return place.tree->KindOf(place.path) == FileTree::Kind::kFolder &&
         place.tree->Has(JoinPath(PackageFolderOf(place), kVersionHeader));
}

pb::ReleaseRecord ReadTensorFlowTree(const TreePath& place, Sources& sources) {
  const FileTree& tree = *place.tree;
  const std::string folder = PackageFolderOf(place);
  pb::ReleaseFacts facts = ReadTreeVersions(tree, folder);
  const std::shared_ptr<const Bundle> bundle = Bundle::Installed();
  const int nearest = NearestMeasured(facts, *bundle);
  facts.set_behaviour_from(bundle->FactsOf(nearest).version());
  facts.set_ignores_unknown_attrs(bundle->FactsOf(nearest).ignores_unknown_attrs());
  *facts.mutable_behaviour() = bundle->FactsOf(nearest).behaviour();

  const Release& similar = NearestBundled(facts, sources.releases());
  CppOptions options = sources.options().cpp;
  if (options.release.empty()) options.release = similar.version;
  pb::OpList ops = ReadTreeOps(tree, folder, options, sources);
  AssumeUnreadOps(UnreadCodeOf(tree, folder), similar, facts, ops);
  pb::ReleaseRecord record =
      MakeRecord(facts, std::move(ops), ReadTreeKernels(tree, folder, options, sources));
  record.mutable_facts()->set_is_gpu_build(false);
  return record;
}

}  // namespace opcompat
