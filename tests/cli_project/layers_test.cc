#include <algorithm>
#include <map>

#include "base/file.h"
#include "base/text.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// The folders of src/ in the order of the table in ARCHITECTURE.md.
std::vector<std::string> LayersInOrder() {
  constexpr std::string_view kRowStart = "| `src/";
  std::vector<std::string> layers{"proto"};
  const std::string page = ReadFile(SourcePath("ARCHITECTURE.md"));
  for (const std::string_view line : Split(page, '\n')) {
    if (line.starts_with(kRowStart))
      layers.emplace_back(Split(line.substr(kRowStart.size()), '/').at(0));
  }
  return layers;
}

}  // namespace

TEST_CASE("a folder includes only from itself and the folders above it") {
  const std::vector<std::string> layers = LayersInOrder();
  const std::filesystem::path root = SourcePath("src");
  for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
    if (!file.is_regular_file()) continue;
    INFO(file.path());
    const auto own =
        std::ranges::find(layers, file.path().lexically_relative(root).begin()->string());
    REQUIRE(own != layers.end());
    const std::string text = ReadFile(file.path());
    for (const std::string_view line : Split(text, '\n')) {
      if (!line.starts_with("#include \"")) continue;
      INFO(line);
      CHECK(std::ranges::find(layers, Split(Split(line, '"').at(1), '/').at(0)) <= own);
    }
  }
}

// The linker silently merges the inline members of two such types.
TEST_CASE("no two headers define a type of the same name") {
  std::map<std::string, std::string> headers;
  for (const auto& file : std::filesystem::recursive_directory_iterator(SourcePath("src"))) {
    if (file.path().extension() != ".h") continue;
    const std::string text = ReadFile(file.path());
    std::string scope;
    for (const std::string_view line : Split(text, '\n')) {
      if (line.starts_with("namespace opcompat")) scope = Split(line, ' ').at(1);
      if (!(line.starts_with("struct ") || line.starts_with("class ")) || !line.ends_with('{') ||
          line.find('<') != std::string_view::npos) {
        continue;
      }
      const std::string name = scope + "::" + std::string(Split(line, ' ').at(1));
      const auto [first, is_new] = headers.emplace(name, file.path());
      INFO(name << " is in " << first->second << " and " << file.path());
      CHECK(is_new);
    }
  }
}

}  // namespace opcompat
