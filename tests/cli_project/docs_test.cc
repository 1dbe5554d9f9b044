// Every ```console block of the docs is run. "..." stands for any lines, or for the rest of one.

#include <span>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using TextLines = std::span<const std::string_view>;

bool MatchesShown(TextLines shown, TextLines actual) {
  if (shown.empty()) return actual.empty();
  if (Trim(shown[0]) == "...") {
    for (std::size_t skipped = 0; skipped <= actual.size(); ++skipped) {
      if (MatchesShown(shown.subspan(1), actual.subspan(skipped))) return true;
    }
    return false;
  }
  if (actual.empty()) return false;
  const bool is_cut =
      shown[0].ends_with("...") && actual[0].starts_with(shown[0].substr(0, shown[0].size() - 3));
  return (is_cut || Trim(shown[0]) == Trim(actual[0])) &&
         MatchesShown(shown.subspan(1), actual.subspan(1));
}

// The block's commands run in one shell, in a copy of the examples, each echoed as the docs show
// it.
void CheckConsoleBlock(TextLines block) {
  const TempFolder folder;
  std::filesystem::copy(SourcePath("examples"), folder.path() + "/examples",
                        std::filesystem::copy_options::recursive);
  std::filesystem::create_symlink(SourcePath("data"), folder.path() + "/data");
  std::filesystem::create_symlink(SourcePath("tests"), folder.path() + "/tests");
  std::string script = "exec 2>&1; PATH=" + ShellQuote(SiblingProgram("")) + ":$PATH\n";
  for (const std::string_view line : block) {
    if (!line.starts_with("$ ")) continue;
    script += "(status=$?; printf '%s\\n' " + ShellQuote(line) + "; exit $status)\n" +
              std::string(line.substr(2)) + "\n";
  }
  const std::string output =
      RunProcess({.arguments = {"bash", "-c", script}, .folder = folder.path()}, "",
                 std::chrono::minutes(10))
          .output;
  INFO(Abbreviate(output, 6000));
  CHECK(MatchesShown(block, Split(output, '\n')));
}

std::vector<std::string> DocPages() {
  std::vector<std::string> pages{SourcePath("README.md"), SourcePath("ARCHITECTURE.md")};
  for (const char* folder : {"docs", "examples"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(SourcePath(folder))) {
      if (file.path().extension() == ".md") pages.push_back(file.path());
    }
  }
  return pages;
}

}  // namespace

TEST_CASE("the examples in the docs give what they show") {
  int block_count = 0;
  for (const std::string& page : DocPages()) {
    const std::string text = ReadFile(page);
    const std::vector<std::string_view> lines = Split(text, '\n');
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      if (*line != "```console") continue;
      INFO(page << ":" << line - lines.begin() + 1);
      CheckConsoleBlock({line + 1, std::find(line, lines.end(), "```")});
      ++block_count;
    }
  }
  CHECK(block_count > 0);
}

TEST_CASE("the links between the docs lead somewhere and the README lists every page") {
  const std::string readme = ReadFile(SourcePath("README.md"));
  for (const std::filesystem::path page : DocPages()) {
    INFO(page);
    if (page.parent_path().filename() == "docs")
      CHECK(readme.find("(docs/" + page.filename().string()) != std::string::npos);
    const std::string text = ReadFile(page);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      INFO(target);
      if (target.find(':') == std::string::npos)
        CHECK(std::filesystem::exists(page.parent_path() / target));
    }
  }
}

TEST_CASE("every command's help has an example") {
  const std::string help = RunOpcompat({"--help"}).output;
  const std::string_view listing =
      std::string_view(help).substr(Lowercase(help).find("subcommands:"));
  int command_count = 0;
  for (const std::string_view line : Split(listing.substr(0, listing.find("Examples:")), '\n')) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    const std::string command(Split(Trim(line), ' ').at(0));
    const std::string own_help = RunOpcompat({command, "--help"}).output;
    CHECK_CONTAINS(own_help.substr(own_help.find("Examples:")), "opcompat " + command);
    ++command_count;
  }
  CHECK(command_count >= 12);
}

}  // namespace opcompat
