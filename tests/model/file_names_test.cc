#include "base/file.h"
#include "base/subprocess.h"
#include "models.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using namespace std::string_literals;

constexpr std::string_view kOneOp = "op { name: \"A\" }\n";

// Runs a command that must exit 2, and returns its error.
std::string ErrorFrom(const std::vector<std::string>& arguments, const TempFolder& folder) {
  const ProcessResult result = RunOpcompat(arguments, folder.path());
  CHECK(result.status == 2);
  return result.errors;
}

}  // namespace

TEST_CASE("a tar archive is named as one, whatever its format and its name") {
  const TempFolder folder;
  folder.Write("model/saved_model.pb", "x");
  for (const std::string format : {"gnu", "posix", "v7"}) {
    REQUIRE(RunProcess({.arguments = {"tar", "--format=" + format, "-C", folder.path(), "-cf",
                                      folder.path() + "/packed", "model"}})
                .status == 0);
    CHECK_CONTAINS(ErrorFrom({"model", "packed"}, folder),
                   "packed: this is a tar archive; unpack it with 'tar -xf'");
  }
}

TEST_CASE("a model that happens to have tar's magic number is still a model") {
  for (int padding = 245; padding < 257; ++padding) {
    const std::string name = std::string(padding, 'm') + "ustar" + std::string(300, 'd');
    CHECK(ReadModel(ParseModelFile(BinaryOf(Named(name, "NoOp", "")), "m.pb")).graphs.size() == 1);
  }
}

TEST_CASE("every reader names a compressed file and says how to unpack it") {
  const auto [start, expected] = GENERATE(table<std::string, std::string>({
      {"\x1f\x8b\x08\0"s, "a file compressed with gzip; unpack it with 'gzip -dk'"},
      {"\xfd\x37zXZ\0"s, "a file compressed with xz; unpack it with 'xz -dk'"},
      {"\x28\xb5\x2f\xfd", "a file compressed with zstd; unpack it with 'zstd -d'"},
      {"BZh91AY&SY", "a file compressed with bzip2; unpack it with 'bzip2 -dk'"},
      {"PK\x03\x04", "a zip archive; unpack it with 'unzip'"},
      {"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it with '7z x'"},
  }));
  const TempFolder folder;
  folder.Write("ops.pbtxt", kOneOp);
  for (const std::string name : {"packed.pbtxt.z", "packed.pb"}) {
    folder.Write(name, start + "\x01\x02\x03");
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"model", name},
          {"diff", name, "ops.pbtxt"},
          {"coverage", "--ops", "ops.pbtxt", "--kernels", name},
          {"coverage", "--ops", "ops.pbtxt", "--list", name},
          {"verify", "--cases", name}}) {
      CHECK_CONTAINS(ErrorFrom(command, folder), fmt::format("{}: this is {}", name, expected));
    }
  }
}

TEST_CASE("a compressed tar archive is unpacked with tar") {
  const TempFolder folder;
  for (const std::string name : {"model.tar.gz", "MODEL.TGZ"}) {
    folder.Write(name, "\x1f\x8b\x08");
    CHECK_CONTAINS(ErrorFrom({"model", name}, folder),
                   "a tar archive compressed with gzip; unpack it with 'tar -xf'");
  }
}

TEST_CASE("the letter case of an op list's extension does not matter") {
  const TempFolder folder;
  folder.Write("ops.PBTXT", kOneOp);
  for (const char* name : {"O.PB", "o.pb"}) {
    CHECK(RunOpcompat({"export", "ops.PBTXT", "-o", name}, folder.path()).status == 0);
    CHECK(ReadFile(folder.path() + "/" + name) ==
          "\n\x03\n\x01"
          "A");
    CHECK(RunOpcompat({"diff", name, "ops.PBTXT"}, folder.path()).status == 0);
  }
}

TEST_CASE("the letter case of a model's extension does not matter") {
  const TempFolder folder;
  const auto strip = [&](const std::string& in, const std::string& out) {
    CHECK(RunOpcompat({"model", in, "--against", "tf:2.19", "--strip-defaults", "-o", out},
                      folder.path())
              .status == 0);
    return ReadFile(folder.path() + "/" + out);
  };
  folder.Write("g.pbtxt", NodeText("NoOp"));
  CHECK(strip("g.pbtxt", "G.PB") == BinaryOf(NodeText("NoOp")));
  CHECK_CONTAINS(strip("G.PB", "G.PbTxt"), "op: \"NoOp\"");
  const std::string saved =
      "saved_model_schema_version: 1 meta_graphs { graph_def { " + NodeText("NoOp") + " } }";
  folder.Write("in/saved_model.pbtxt", saved);
  CHECK(strip("in", "SAVED.PB") == BinaryOf(saved));
  folder.Write("run/step.META", "x");
  CHECK_CONTAINS(ErrorFrom({"model", "run"}, folder), "did you mean run/step.META?");
}

}  // namespace opcompat
