// Whatever else a change does to a project's files, its one edit to the ops decides the verdict.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <random>

#include "base/text.h"
#include "project.h"

namespace opcompat {
namespace {

enum class HistoryKind { kNone, kFile, kFolder };

// Where a project keeps its files, which never affects its ops.
struct Layout {
  std::string ops_folder, file_stem, history_folder, include_folder;
  int file_count = 1;
  HistoryKind history = HistoryKind::kNone;
  std::string config_comment;
};

enum class Edit {
  kAddDtype,
  kAddOp,
  kRemoveDtype,
  kRemoveOp,
  // The rest are for C++ only.
  kNarrowHeader,
  kTurnDefineOff,
  kExcludeFile,
};

bool IsBreaking(Edit edit) { return edit >= Edit::kRemoveDtype; }

using Dtypes = std::vector<std::string>;
using OpSet = std::map<std::string, Dtypes>;

std::string AsText(const std::string& name, const Dtypes& dtypes) {
  Dtypes names;
  for (const std::string& dtype : dtypes) {
    names.push_back("DT_" + dtype);
    std::ranges::transform(names.back(), names.back().begin(), ::toupper);
  }
  return SampleOp(name, Join(names, ", "));
}

class RandomProject : public TestRepository {
 public:
  explicit RandomProject(unsigned seed) : random_(seed) {
    is_cpp_ = Flip();
    has_submodule_ = Below(4) == 0;
    layout_ = RandomLayout();
    for (const char* name : {"Ann", "Bob", "Guarded", "Last", "Typed"})
      ops_[name] = {"half", "float"};
    recorded_ = ops_;
    WriteFiles();
    if (has_submodule_) {
      Shell(
          fmt::format("cd {0}; git init; git add .; git commit -m base; cd -;"
                      "git submodule add ./{0} {0}; git submodule absorbgitdirs",
                      Submodule()));
    }
    CommitAll("base");
    Shell("git checkout -b change");
  }

  // Stages one edit, with noise around it.
  Edit StageChange() {
    if (Flip()) {
      Shell(
          "git checkout main; echo a >a; git add a; git commit -m other; git checkout change;"
          "git commit --allow-empty -m first; git merge --no-commit main");
    }
    const auto edit = static_cast<Edit>(Below(is_cpp_ ? 7 : 4));
    const std::string op = Flip() ? "Ann" : "Last";
    if (edit == Edit::kAddDtype) ops_[op].emplace_back("double");
    if (edit == Edit::kAddOp) ops_["New"] = {"float"};
    if (edit == Edit::kRemoveDtype) ops_[op].pop_back();
    if (edit == Edit::kRemoveOp) ops_.erase(op);
    if (edit == Edit::kNarrowHeader) ops_["Typed"].pop_back();
    is_define_on_ = edit != Edit::kTurnDefineOff;
    excludes_last_ = edit == Edit::kExcludeFile;
    // A breaking change may also cover its tracks in the history.
    if (IsBreaking(edit) && Flip()) recorded_ = ops_;
    ChangeLayout(IsBreaking(edit));
    WriteFiles();
    if (has_submodule_)
      Shell(fmt::format("cd {}; git add --all; git commit --allow-empty -m change", Submodule()));
    Shell("git add --all");
    return edit;
  }

  std::string DiffFlags() { return Pick({"", "--no-renames", "-C -C", "-U1", "-M20%"}); }
  bool has_submodule() const { return has_submodule_; }

 private:
  int Below(unsigned count) { return static_cast<int>(random_() % count); }
  bool Flip() { return Below(2) == 0; }
  std::string Pick(const std::vector<std::string>& choices) {
    return choices[Below(choices.size())];
  }

  Layout RandomLayout() {
    return {.ops_folder = Pick({"src", "csrc", "core/ops"}),
            .file_stem = Pick({"ops", "my_ops", "signatures"}),
            .history_folder = Pick({".", "compat", "past"}),
            .include_folder = Pick({"include", "headers"}),
            .file_count = 1 + Below(3),
            .history = static_cast<HistoryKind>(Below(3)),
            .config_comment = Pick({"one", "two"})};
  }

  void ChangeLayout(bool may_delete_history) {
    Layout next = RandomLayout();
    if (Flip()) next.ops_folder = layout_.ops_folder;
    if (Flip()) next.file_stem = layout_.file_stem;
    if (Flip()) next.history_folder = layout_.history_folder;
    if (Flip() || (next.history == HistoryKind::kNone && !may_delete_history))
      next.history = layout_.history;
    if (has_submodule_ && next.ops_folder != layout_.ops_folder)
      Shell(fmt::format("mkdir -p core; git mv {} {}", layout_.ops_folder, next.ops_folder));
    layout_ = next;
  }

  std::string Submodule() const { return layout_.ops_folder + (is_cpp_ ? "/vendor" : ""); }

  std::map<std::string, std::string> CppFiles() const {
    std::map<std::string, std::string> files;
    int index = 0;
    for (const auto& [name, dtypes] : ops_) {
      std::string text = SampleCpp(name, Join(dtypes, ", "));
      if (name == "Guarded") text = fmt::format("#if WITH_GUARDED\n{}#endif\n", text);
      if (name == "Typed") {
        text =
            "#include \"types.h\"\nREGISTER_OP(\"Typed\").Input(\"x: T\").Attr(\"T: \" TYPES);\n";
        files[layout_.include_folder + "/types.h"] =
            fmt::format("#define TYPES \"{{{}}}\"\n", Join(dtypes, ", "));
      }
      const std::string file =
          name == "Last" ? "vendor/last"
                         : layout_.file_stem + std::to_string(index++ % layout_.file_count);
      files[fmt::format("{}/{}.cc", layout_.ops_folder, file)] += text;
    }
    files[layout_.ops_folder + "/vendor/README"] = "Ops from elsewhere.\n";
    return files;
  }

  void WriteFiles() const {
    Shell(
        "find . -name .git -prune -o -type f \\( -name '*.cc' -o -name '*.h' -o -name '*.pbtxt' "
        "-o -name README \\) -exec rm {} +; "
        "find . -mindepth 1 -type d -empty -not -path './.git/*' -delete");
    std::map<std::string, std::string> files;
    std::string ops = layout_.ops_folder;
    if (is_cpp_) {
      files = CppFiles();
    } else {
      ops += "/" + layout_.file_stem + ".pbtxt";
      for (const auto& [name, dtypes] : ops_) files[ops] += AsText(name, dtypes);
    }
    std::string config = fmt::format("# {}\nops = '{}'\n", layout_.config_comment, ops);
    if (layout_.history != HistoryKind::kNone) {
      const bool is_folder = layout_.history == HistoryKind::kFolder;
      const std::string history =
          layout_.history_folder + (is_folder ? "/ops_history_v2" : "/ops_history.v1.pbtxt");
      config += fmt::format("history = '{}'\n", history);
      for (const auto& [name, dtypes] : recorded_)
        files[is_folder ? fmt::format("{}/{}.pbtxt", history, name) : history] +=
            AsText(name, dtypes);
    }
    if (is_cpp_) {
      config +=
          fmt::format("[cpp]\ninclude = ['{}']\ndefine = ['WITH_GUARDED={:d}']\nexclude = ['{}']\n",
                      layout_.include_folder, is_define_on_, excludes_last_ ? "last.cc" : "none");
    }
    files["opcompat.toml"] = config;
    for (const auto& [name, text] : files) Write(name, text);
  }

  std::mt19937 random_;
  bool is_cpp_ = false, has_submodule_ = false, is_define_on_ = true, excludes_last_ = false;
  Layout layout_;
  OpSet ops_, recorded_;
};

// Set OPCOMPAT_TEST_SEEDS for a longer run.
unsigned SeedCount() {
  const char* count = std::getenv("OPCOMPAT_TEST_SEEDS");
  return count == nullptr ? 40 : std::stoul(count);
}

}  // namespace

TEST_CASE("a breaking edit fails and a compatible one passes whatever else changes") {
  const unsigned seed = GENERATE(range(0U, SeedCount()));
  RandomProject project(seed);
  const Edit edit = project.StageChange();
  const int status = IsBreaking(edit) ? 1 : 0;
  INFO("seed " << seed << ", edit " << static_cast<int>(edit) << "\n"
               << project.Shell("git status --short; git diff HEAD -- opcompat.toml"));
  project.Expect(status, "opcompat check --staged");
  project.Expect(status, "opcompat check --base main");
  project.Shell("git commit -m change; git diff " + project.DiffFlags() + " main... >.git/patch");
  project.Expect(status, "opcompat check --base main");
  for (const std::string checkout : {"change", "main"}) {
    project.Shell("git checkout --force --recurse-submodules " + checkout + "; git clean -ffd");
    const ProcessResult result = RunShell("opcompat check --patch .git/patch", project.path());
    INFO("the patch, on " << checkout << ": " << result.output);
    // A patch does not always show where a submodule has moved, and then there is no verdict.
    CHECK((result.status == status || (project.has_submodule() && result.status == 2)));
  }
}

}  // namespace opcompat
