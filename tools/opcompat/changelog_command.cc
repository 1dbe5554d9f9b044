#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "command.h"
#include "output.h"
#include "project_arguments.h"
#include "report/changelog/formats.h"
#include "report/changelog/skipped_commits.h"
#include "source/git_changelog.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class ChangelogCommand : public Command {
 public:
  Description Describe() const override {
    return {"changelog", "Write release notes for the ops, between sources or commit by commit",
            "opcompat changelog v1.0:ops.pbtxt ops.pbtxt\n"
            "opcompat changelog tf:2.17 tf:2.18 tf:2.19 --format html -o changes.html\n"
            "opcompat changelog --git v1.0..HEAD"};
  }

  void Declare(Arguments& arguments) override {
    arguments.List("SOURCES", "SOURCE", spellings_, "Two or more, oldest first");
    arguments.Option("--git", "A..B", range_, "Go through these commits instead");
    arguments.Option("--ops", "PATH", ops_,
                     "With --git, where the ops are (default: found as check finds them)");
    project_.DeclareConfigOnly(arguments);
    sources_.Declare(arguments);
    arguments.Option("--format", "FORMAT", format_, "markdown (the default), html or json");
    arguments.Option("-o,--output", "FILE", output_, "Write the changelog to this file");
    arguments.Flag("--verbose", is_verbose_, "List each commit that could not be read");
  }

  ExitCode Run() override {
    const Formatter format = ChooseFormat();
    Sources sources = sources_.Open();
    WriteOutput(output_,
                format(range_.empty() ? OfSources(sources) : OfCommits(sources), is_verbose_));
    return ExitCode::kPassed;
  }

 private:
  using Formatter = std::string (*)(const Changelog&, bool is_verbose);

  Formatter ChooseFormat() const {
    if (format_ == "markdown") return ChangelogAsMarkdown;
    if (format_ == "html") return ChangelogAsHtml;
    if (format_ == "json")
      return [](const Changelog& changelog, bool) { return ChangelogAsJson(changelog); };
    throw Error("--format takes markdown, html or json, not '{}'", format_);
  }

  Changelog OfSources(Sources& sources) const {
    if (spellings_.size() < 2) {
      throw Error("changelog needs two or more sources, oldest first, or --git A..B");
    }
    if (!ops_.empty()) throw Error("--ops goes only with --git");
    Registry before = sources.LoadRegistry(spellings_.front());
    Changelog changelog{.from = before.label()};
    for (std::size_t index = 1; index < spellings_.size(); ++index) {
      Registry after = sources.LoadRegistry(spellings_[index]);
      changelog.steps.push_back({before.label(), after.label(), ChangesBetween(before, after)});
      before = std::move(after);
    }
    changelog.to = before.label();
    return changelog;
  }

  Changelog OfCommits(const Sources& sources) const {
    if (!spellings_.empty()) {
      throw Error("--git takes no sources; to name the path of the ops, use --ops {}",
                  ShellQuote(spellings_.front()));
    }
    const OpsInCommits ops{.path = ops_.empty() ? project_.FindOps() : ops_,
                           .may_search = ops_.empty()};
    Changelog changelog = ChangelogOfCommits(range_, ops, sources);
    for (const std::string& warning : WarningsAboutSkippedCommits(changelog, is_verbose_)) {
      fmt::print(stderr, "opcompat: warning: {}\n", warning);
    }
    return changelog;
  }

  std::vector<std::string> spellings_;
  std::string range_, ops_, output_;
  std::string format_ = "markdown";
  bool is_verbose_ = false;
  ProjectArguments project_;
  SourceArguments sources_;
};

}  // namespace

std::unique_ptr<Command> MakeChangelogCommand() { return std::make_unique<ChangelogCommand>(); }

}  // namespace opcompat
