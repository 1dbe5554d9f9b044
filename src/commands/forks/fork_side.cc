#include "commands/forks/fork_side.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "extract/tensorflow/dtype_enum.h"
#include "registry/dtype.h"
#include "runtime/runtime.h"
#include "source/git/repository.h"
#include "source/git/work_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

bool NamesCommit(const std::string& word) try {
  return word != "-" && !Disk().Has(word) && word.find(':') == std::string::npos &&
         GitRepository(".").FindCommit(word).has_value();
} catch (const Error&) {
  return false;
}

// A folder on disk or at a revision.
class NamedFolder {
 public:
  NamedFolder(std::string spelling, TreePath place)
      : spelling_(std::move(spelling)),
        place_(std::move(place)),
        tree_(*place_.tree),
        revision_(Disk().Has(spelling_) ? "" : SplitRevision(spelling_).value().revision + ":") {}

  // The sources that the config names, if this is the project's folder. A revision may lack some,
  // as upstream lacks the folders of the fork's own ops.
  SourceList OpsOfConfig(const Workspace& workspace) const {
    SourceList found;
    if (spelling_ != revision_ &&
        NormalPath(place_.path) != NormalPath(ParentOf(workspace.config_path())))
      return found;
    for (const std::string& source : workspace.config().ops) {
      if (IsReleaseSpelling(source)) {
        found.push_back(source);
      } else if (revision_.empty() || tree_.Has(source)) {
        found.push_back(Spell(source));
      }
    }
    return found;
  }

  // Adds the source that stands for this folder.
  void AddUsualOps(bool prefers_list, ForkSide& side) const {
    const std::string core = JoinPath(place_.path, "tensorflow/core/ops");
    const bool takes_list = prefers_list && tree_.Has(JoinPath(core, "ops.pbtxt"));
    if (tree_.Has(core) && HoldsCpp(tree_, core) && !takes_list) {
      side.sources.push_back(Spell(core));
      side.top = place_;
    } else if (tree_.Has(core)) {
      side.sources.push_back(Spell(JoinPath(core, "ops.pbtxt")));
    } else {
      const std::optional<std::string> list = FindOpsFile(tree_, place_.path);
      side.sources.push_back(list && !HoldsCpp(tree_, place_.path) ? Spell(*list) : spelling_);
    }
  }

 private:
  std::string Spell(const std::string& path) const {
    return revision_.empty() ? path : revision_ + GitRepository(".").PathFromRoot(path);
  }

  std::string spelling_;
  TreePath place_;
  const FileTree& tree_;
  // "REV:", or "" for the disk.
  std::string revision_;
};

// Adds the sources that stand for `source`, which may be a whole tree.
void AddSourcesOf(const std::string& source, Workspace& workspace, bool prefers_list,
                  ForkSide& side) {
  const bool may_be_folder = source != "-" && workspace.sources().FindRelease(source) == nullptr;
  if (may_be_folder && !FilesAround(source)->Has(source) && !SplitRevision(source)) {
    throw Error("{} is not a file, a folder or a revision that this clone has{}", source,
                GlobMatches("[12].[0-9]*", source) ? "; for the release, write tf:" + source : "");
  }
  const TreePath place = may_be_folder ? workspace.sources().Locate(source) : TreePath();
  if (!may_be_folder || place.tree->KindOf(place.path) != FileTree::Kind::kFolder) {
    side.sources.push_back(source);
    return;
  }
  const NamedFolder folder(source, place);
  const SourceList named = folder.OpsOfConfig(workspace);
  side.sources.insert(side.sources.end(), named.begin(), named.end());
  if (named.empty()) folder.AddUsualOps(prefers_list, side);
}

// Makes a revision, also the one of "REV+FOLDER", into the spelling of its top folder.
std::string WithRevisionAsFolder(std::string spelling) {
  if (NamesCommit(spelling)) return spelling + ":";
  const std::size_t plus = spelling.find('+');
  if (plus != std::string::npos && !Disk().Has(spelling) && NamesCommit(spelling.substr(0, plus)))
    spelling.insert(plus, ":");
  return spelling;
}

// Looks in the source's folder and above it, up to the top of its repository.
std::optional<DtypeNumbers> FindDtypeNumbers(const TreePath& place) {
  const FileTree& tree = *place.tree;
  const std::string start =
      tree.KindOf(place.path) == FileTree::Kind::kFolder ? place.path : ParentOf(place.path);
  for (std::string folder = NormalPath(start);; folder = ParentOf(folder)) {
    for (const char* name :
         {"tensorflow/core/framework/types.proto", "framework/types.proto", "types.proto"}) {
      const std::string path = ShortPath(JoinPath(folder, name));
      if (tree.KindOf(path) != FileTree::Kind::kFile) continue;
      DtypeNumbers numbers{.label = tree.Label(path)};
      const std::string bytes = tree.Read({path}).front();
      for (DtypeEnumValue& value : ReadDtypeEnum(AsText(bytes, numbers.label)))
        numbers.dtypes.push_back(
            {std::move(value.name), value.number, {numbers.label, value.line}});
      if (!numbers.dtypes.empty()) return numbers;
    }
    if (folder == "/" || folder == tree.Root()) return std::nullopt;
  }
}

// A dated release has for certain what both of its neighbours have.
std::optional<DtypeNumbers> DtypeNumbersOfRelease(const NamedRelease& named) {
  const Fact<std::set<pb::DataType>>& measured = named.release->behaviour.dtypes;
  if (measured.values.empty()) return std::nullopt;
  std::vector<pb::DataType> dtypes = AllDtypes();
  std::erase_if(dtypes,
                [&](pb::DataType dtype) { return measured.Contains(dtype) != Support::kYes; });
  return StandardDtypeNumbers(named.label, dtypes);
}

void LookAround(Sources& sources, const std::string& source, ForkSide& side) {
  const TreePath place = sources.Locate(source);
  const FileTree& tree = *place.tree;
  if (!side.dtypes) side.dtypes = FindDtypeNumbers(place);
  const std::string list = JoinPath(place.path, "ops.pbtxt");
  if (tree.KindOf(place.path) == FileTree::Kind::kFolder && tree.Has(list)) {
    side.list_beside_cpp = sources.LoadRegistry(tree, list);
  } else if (IsListBesideCpp(tree, place.path)) {
    side.cpp_beside_list = tree.Label(ParentOf(place.path));
  }
}

}  // namespace

ForkSide LoadForkSide(Workspace& workspace, const std::string& spelling, bool prefers_list) {
  Sources& sources = workspace.sources();
  ForkSide side;
  for (const std::string& source : SplitSources(WithRevisionAsFolder(spelling)))
    AddSourcesOf(source, workspace, prefers_list, side);
  side.ops = sources.LoadRegistry(side.sources);
  for (const std::string& source : side.sources) {
    const NamedRelease* release = sources.FindRelease(source);
    if (side.release == nullptr) side.release = release;
    if (release != nullptr || IsLibraryPath(source)) {
      side.has_build = true;
    } else if (source != "-") {
      LookAround(sources, source, side);
    }
  }
  if (!side.dtypes && side.release != nullptr) side.dtypes = DtypeNumbersOfRelease(*side.release);
  return side;
}

}  // namespace opcompat
