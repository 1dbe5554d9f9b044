#include <random>

#include "base/file.h"
#include "lite/lite_model.h"
#include "lite_files.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string DamageOf(const std::string& bytes) {
  return ErrorOf([&] { ReadLiteModel(bytes, "m"); });
}

std::string SeedFile(const std::string& name) {
  return ReadFile(SourcePath("fuzz/seeds/tflite/" + name + ".tflite"));
}

}  // namespace

TEST_CASE("a converter's file is read with its metadata and its Flex nodes") {
  const std::string bytes = SeedFile("erf");
  const LiteModel model = ReadLiteModel(bytes, "m");
  CHECK(model.tensorflow_version == "2.18.0");
  CHECK(model.min_runtime_version.empty());
  CHECK(ReadLiteModel(SeedFile("loop"), "m").min_runtime_version == "2.9.0");
  REQUIRE(model.flex_nodes.size() == 1);
  CHECK(model.flex_nodes[0].op() == "Erf");
  CHECK(model.subgraphs.at(0).tensors.at(0).shape == std::vector{1, 8, 8, 4});
}

TEST_CASE("a file that no current interpreter runs is damaged") {
  ProbeFile file = OneNode({kAdd});
  SECTION("an op that is not listed") {
    file.nodes[0].op = 1;
    CHECK(DamageOf(file.Bytes()) ==
          "m: this TFLite file is damaged: a node refers to op 1, and the file lists 1");
  }
  SECTION("a tensor that does not exist") {
    file.nodes[0].inputs[1] = 2;
    CHECK_CONTAINS(DamageOf(file.Bytes()), "refers to tensor 2 of a subgraph that has 2");
  }
  SECTION("a constant that is too short") {
    file.tensors[0].data = "ab";
    CHECK_CONTAINS(DamageOf(file.Bytes()), "has 2 bytes of data, and its shape needs 4");
  }
  SECTION("a negative size") {
    file.tensors[0].shape = {-1};
    CHECK_CONTAINS(DamageOf(file.Bytes()), "tensor 't' has a negative size");
  }
  SECTION("scales that do not fit") {
    file.tensors[0].scales = {1, 2};
    CHECK_CONTAINS(DamageOf(file.Bytes()), "do not fit its zero points or its shape");
  }
  SECTION("weights after the FlatBuffer that are cut off") {
    file.tensors[0] = {.data = "abcd", .is_outside = true};
    const std::string bytes = file.Bytes();
    CHECK(DamageOf(bytes) == "(no error)");
    CHECK_CONTAINS(DamageOf(bytes.substr(0, bytes.size() - 1)), "it is cut off");
  }
  SECTION("a loop whose body does not exist") {
    file.ops[0].code = 119;
    file.nodes[0].options_kind = 93;
    file.nodes[0].options = {0, 1};
    CHECK_CONTAINS(DamageOf(file.Bytes()), "runs subgraph 1, which does not exist");
  }
  SECTION("a Flex node with no NodeDef") {
    file.ops[0] = {kLiteCustomCode, 1, "FlexAbs"};
    CHECK_CONTAINS(DamageOf(file.Bytes()), "a node of FlexAbs has no valid NodeDef");
  }
  SECTION("no subgraph") {
    file.subgraphs = 0;
    CHECK_CONTAINS(DamageOf(file.Bytes()), "it has no subgraph");
  }
}

TEST_CASE("a small file that repeats one subgraph many times is refused quickly") {
  ProbeFile file{.tensors = {{.shape = std::vector(1000, 1)}}, .subgraphs = 1000};
  CHECK_CONTAINS(DamageOf(file.Bytes()), "more parts than it has bytes");
}

TEST_CASE("a file that is cut off anywhere in its tables is refused") {
  const std::string bytes = SeedFile("loop");
  for (std::size_t size = 0; size + 8 < bytes.size(); ++size) {
    INFO(size);
    CHECK(DamageOf(bytes.substr(0, size)) != "(no error)");
  }
}

TEST_CASE("what is no TFLite file ends the command with exit code 2") {
  const auto error = [](const std::string& bytes) {
    const ProcessResult result = RunOnLite(bytes);
    CHECK(result.status == 2);
    return result.errors;
  };
  CHECK_CONTAINS(error(""), "m.tflite: the file is empty");
  CHECK_CONTAINS(error("<html>Not found</html>"), "m.tflite: not a TFLite file");
  CHECK_CONTAINS(error("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n"),
                 "LFS");
  CHECK_CONTAINS(error(SeedFile("loop").substr(0, 900)), "this TFLite file is damaged");
}

TEST_CASE("a TFLite file is known by its content, also with an archive of labels appended") {
  const TempFolder folder;
  const std::string path = folder.Write("model.bin", SeedFile("loop") + "PK\3\4labels.txt");
  CHECK(RunForJson({"model", path, "--against", "tf:2.19"})["verdicts"][0]["usable"] == true);
}

TEST_CASE("a Flex node with changed bytes gets a verdict or an error") {
  std::mt19937 random(18);
  const std::string sound = SeedFile("erf");
  for (int round = 0; round < 30; ++round) {
    std::string bytes = sound;
    bytes[bytes.find("Erf") + random() % 32] = static_cast<char>(random());
    const int status = RunOnLite(bytes, {"--against", "tf:2.19"}).status;
    CHECK((status >= 0 && status <= 2));
  }
}

}  // namespace opcompat
