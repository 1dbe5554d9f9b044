#include <map>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "graph/file/checkpoint_index.h"
#include "model/judge.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

// The models that bench/runs/make-models wrote.
class RecordedModels : public TempFolder {
 public:
  RecordedModels() {
    const std::string archive = SourcePath("tests/model/fixtures/models.tar.xz");
    REQUIRE(RunProcess({.arguments = {"tar", "-C", path(), "-xf", archive}}).status == 0);
  }
};

// Whether the model of a row runs on the CPU, with the row's release and loader.
bool IsUsableAsIn(const TsvRow& row, const Model& model, const std::set<std::string>& tags) {
  static Sources sources;
  static Targets targets(sources);
  Target target = targets.Load("tf:" + row.at("release"));
  target.loader = LoaderNamed(row.at("loader"));
  target.device = Device::kCpu;
  return ModelJudge(model, nullptr, targets, tags).Against(target).usable();
}

}  // namespace

TEST_CASE("usable is what real releases did with sound and faulty models") {
  const RecordedModels folder;
  std::map<std::string, Model> models;
  for (const TsvRow& row : ReadTsv(SourcePath("tests/model/fixtures/runs.tsv"))) {
    const std::string& name = row.at("model");
    if (!models.contains(name)) models[name] = ReadModel(ReadModelFile(folder.path() + "/" + name));
    std::set<std::string> tags;
    for (const std::string_view tag : Split(row.at("tags"), ',')) tags.emplace(tag);
    INFO(name << " on " << row.at("release") << " with " << row.at("loader"));
    const bool agrees = IsUsableAsIn(row, models[name], tags) == (row.at("result") == "runs");
    CHECK(agrees == (row.at("differs") == "-"));
  }
}

TEST_CASE("usable is what real releases did with Keras exports") {
  SKIP_WITHOUT_SHARED();
  for (const TsvRow& row : ReadTsv(SharedPath("models/runs.tsv"))) {
    INFO(row.at("model") << " on " << row.at("release") << " with " << row.at("loader"));
    const Model model = ReadModel(ReadModelFile(SharedPath("models/" + row.at("model"))));
    CHECK(IsUsableAsIn(row, model, {}) == (row.at("result") == "runs"));
  }
}

TEST_CASE("the faults of public bug reports get their exit code, and are named") {
  SKIP_WITHOUT_SHARED();
  for (const TsvRow& row : ReadTsv(SharedPath("models/faulty/expected.tsv"))) {
    INFO(row.at("model") << " " << row.at("arguments"));
    std::vector<std::string> arguments{"model", row.at("model")};
    for (const std::string_view word : Split(row.at("arguments"), ' '))
      arguments.emplace_back(word);
    const ProcessResult result = RunOpcompat(arguments, SharedPath("models/faulty"));
    CHECK(std::to_string(result.status) == row.at("exit"));
    CHECK_CONTAINS(result.output, row.at("names"));
  }
}

TEST_CASE("each meta graph gets a verdict, and --tags picks one") {
  const RecordedModels folder;
  const std::vector<std::string> all{"model", "2.19.1-graph-meta-graphs", "--against", "tf:2.19"};
  const ProcessResult result = RunOpcompat(all, folder.path());
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.output, "Tags 'serve': usable on tf:2.19.1\n");
  CHECK_CONTAINS(result.output, "Tags 'serve,gpu': fails on tf:2.19.1\n");
  const auto with_tags = [&](const char* tags) {
    std::vector<std::string> arguments = all;
    arguments.insert(arguments.end(), {"--tags", tags});
    return RunOpcompat(arguments, folder.path());
  };
  CHECK(with_tags("serve").status == 0);
  CHECK(with_tags("gpu, serve").status == 1);
  CHECK_CONTAINS(with_tags("gpu").errors, "the model has 'serve', 'serve,gpu' and 'train'");
}

TEST_CASE("a damaged folder is reported with the file and what is wrong with it") {
  const RecordedModels folder;
  const auto answer = [&](const std::string& model) {
    return RunOpcompat({"model", "2.19.1-" + model, "--against", "tf:2.19"}, folder.path()).output;
  };
  CHECK_CONTAINS(answer("object-dense+no-variables"), "variables/ is missing");
  CHECK_CONTAINS(answer("object-dense+cut-data"), "variables.data-00000-of-00001 is cut off");
  CHECK_CONTAINS(answer("object-counter+other-variables"), "variables.index lacks 'state/");
  CHECK_CONTAINS(answer("graph-asset-text+no-assets"), "assets/vocabulary.txt is missing");
  CHECK_CONTAINS(answer("object-asset-unread+no-assets"), "though nothing reads it");
  folder.Write("2.19.1-object-dense/variables/variables.index",
               "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
  CHECK_CONTAINS(answer("object-dense"), "variables.index is a Git LFS pointer");
}

TEST_CASE("a table cannot be filled from an empty asset") {
  const RecordedModels folder;
  for (const std::string model : {"2.19.1-graph-asset-text", "2.19.1-object-asset"}) {
    folder.Write(model + "/assets/vocabulary.txt", "");
    const ProcessResult result =
        RunOpcompat({"model", model, "--against", "tf:2.19"}, folder.path());
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.output, "assets/vocabulary.txt is empty");
  }
}

TEST_CASE("a saved variable must have the dtype and the shape that the graph restores") {
  const RecordedModels folder;
  for (const std::string model : {"2.19.1-graph-dense", "2.19.1-object-dense"}) {
    const std::string file = model + "/variables/variables.index";
    const std::string bytes = ReadFile(folder.path() + "/" + file);
    // The start of the entry of a float32 matrix, up to the size of its first dimension.
    const std::size_t entry = bytes.find("\x08\x01\x12\x08\x12\x02\x08");
    REQUIRE(entry != std::string::npos);
    const auto answer_with = [&](std::size_t offset, char value) {
      std::string changed = bytes;
      changed[entry + offset] = value;
      folder.Write(file, changed);
      return RunOpcompat({"model", model, "--against", "serving:2.19"}, folder.path()).output;
    };
    CHECK_CONTAINS(answer_with(1, pb::DT_DOUBLE), "as double instead of float");
    CHECK_CONTAINS(answer_with(7, 99), "as [99,");
  }
}

TEST_CASE("a checkpoint's index with any one byte changed is read or refused") {
  const RecordedModels folder;
  const std::string bytes =
      ReadFile(folder.path() + "/2.19.1-graph-dense/variables/variables.index");
  std::vector<std::string> names;
  const auto index =
      ReadCheckpointIndex(bytes, [&](auto name, const auto&) { names.emplace_back(name); });
  CHECK(names == std::vector<std::string>{"w"});
  CHECK(index->shard_sizes == std::map<int, std::uint64_t>{{0, 64}});
  for (std::size_t position = 0; position < bytes.size(); ++position) {
    std::string changed = bytes;
    changed[position] = '\xff';
    const std::string error =
        ErrorOf([&] { ReadCheckpointIndex(changed, [](auto, const auto&) {}); });
    CHECK((error == "(no error)" || error == "cut off or damaged"));
  }
}

}  // namespace opcompat
