// Characters that can drive a terminal or reorder text must never reach a report as they are.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

// ESC, DEL, CSI, the direction marks, embeddings, overrides and isolates, and the line and
// paragraph separators.
std::vector<std::string> UnsafeCharacters() {
  std::vector<std::string> characters;
  for (const char32_t point : {0x1b, 0x7f, 0x9b, 0x61c, 0x200e, 0x200f, 0x2028, 0x2029, 0x202a,
                               0x202b, 0x202c, 0x202d, 0x202e, 0x2066, 0x2067, 0x2068, 0x2069}) {
    characters.push_back(boost::locale::conv::utf_to_utf<char>(std::u32string(1, point)));
  }
  return characters;
}

// A project with those characters in a path, an op, an attr, a default, a waiver and a commit.
class UnsafeProject : public TestRepository {
 public:
  UnsafeProject() {
    Write(old_path, SampleOp("A") + SampleOp("B") + SampleOp(name));
    Write(new_path, SampleOp("A"));
    CommitAll("Start");
    const std::string fields = fmt::format(
        "attr {{ name: '{0}' type: 'string' default_value {{ s: '{0}' }} }} summary: '{0}' "
        "deprecation {{ version: 1 explanation: '{0}' }}",
        name);
    Write(new_path, SampleOp("A", "DT_FLOAT", fields) + SampleOp(name, "DT_FLOAT", fields));
    Write("opcompat.toml", "[[waiver]]\nrule = 'op-removed'\nreason = \"a\\u202eb\\u001b\"\n");
    Write("kernels.pbtxt",
          fmt::format("kernel {{ op: '{0}' device_type: '{0}' constraint {{ name: '{0}' }} }}",
                      name));
    // A model with a raw control byte would be taken for a binary file.
    std::string octal;
    for (const unsigned char byte : name) octal += fmt::format("\\{:03o}", byte);
    Write("model.pbtxt", fmt::format("node {{ name: '{0}' op: '{0}' }}", octal));
    CommitAll(name);
  }

  void CheckIsEscaped(const std::vector<std::string>& arguments) const {
    INFO(arguments.front() << " --format " << arguments.back());
    const ProcessResult result = RunOpcompat(arguments, path());
    INFO(result.errors);
    CHECK(result.status != 2);
    // GitLab's format has no place for a report's tables, so it may be an empty list.
    if (result.output != "[]\n") CHECK_CONTAINS(result.output, "u202e");
    for (const std::string& character : UnsafeCharacters()) {
      CHECK_LACKS(result.output + result.errors, character);
    }
  }

  const std::string name = fmt::format("X{}x", fmt::join(UnsafeCharacters(), ""));
  const std::string old_path = "old" + name + ".pbtxt", new_path = "new" + name + ".pbtxt";
};

}  // namespace

TEST_CASE("control and bidirectional characters are escaped in every format") {
  const UnsafeProject project;
  const std::string &before = project.old_path, &after = project.new_path;
  for (const char* format :
       {"text", "json", "markdown", "html", "sarif", "github", "gitlab", "junit"}) {
    project.CheckIsEscaped({"check", "--ops", after, "--history", before, "--format", format});
    project.CheckIsEscaped({"diff", before, after, "--verbose", "--format", format});
    project.CheckIsEscaped(
        {"coverage", "--ops", after, "--kernels", "kernels.pbtxt", "--format", format});
    project.CheckIsEscaped({"model", "model.pbtxt", "--against", "tf:2.19", "--format", format});
  }
  for (const char* format : {"markdown", "html", "json"}) {
    project.CheckIsEscaped({"changelog", before, after, "--format", format});
    project.CheckIsEscaped({"changelog", "--git", "HEAD^..", "--ops", after, "--format", format});
  }
  for (const char* format : {"text", "json"}) {
    project.CheckIsEscaped(
        {"show", project.name, "--ops", after, "--history", before, "--format", format});
  }
}

TEST_CASE("JSON keeps the value of the characters that it escapes") {
  const UnsafeProject project;
  const nlohmann::json report =
      RunForJson({"diff", project.old_path, project.new_path}, project.path());
  CHECK(report["findings"][0]["location"]["path"] == project.new_path);
  CHECK(FindingKeys(report).contains("error dtype-removed " + project.name + " T"));
}

}  // namespace opcompat
