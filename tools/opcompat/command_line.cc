#include "command_line.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "commands.h"
#include "progress_line.h"
#include "usage_table.h"

namespace opcompat {
namespace {

// CLI11 would split a word such as "[?,3]" into a list of two values. To prevent that, a NUL is
// appended to such a word and removed after parsing. No real argument can contain a NUL.
std::vector<std::string> GuardedWords(int argc, char** argv) {
  std::vector<std::string> last_to_first;
  for (int index = argc - 1; index > 0; --index) {
    std::string& word = last_to_first.emplace_back(argv[index]);
    if (word.ends_with(']')) word += '\0';
  }
  return last_to_first;
}

std::string Unguarded(std::string word) {
  if (word.ends_with('\0')) word.pop_back();
  return word;
}

// `value` is a string or a vector of them.
template <typename Value>
CLI::Option* AddTextOption(CLI::App& app, const std::string& names, const std::string& placeholder,
                           Value& value, const std::string& help) {
  return app.add_option(names, value, help)->type_name(placeholder)->transform(Unguarded);
}

std::string ExamplesFooter(std::string_view examples) {
  std::string footer = "Examples:";
  for (const std::string_view line : Split(examples, '\n')) footer += fmt::format("\n  {}", line);
  return footer;
}

// Names the nearest command or option to the first word that CLI11 did not know.
std::string SuggestSpelling(const CLI::App& app) {
  const bool has_command = !app.get_subcommands().empty();
  const CLI::App& context = has_command ? *app.get_subcommands().front() : app;
  const std::vector<std::string> unknown = context.remaining();
  if (unknown.empty()) return "";
  std::vector<std::string> names;
  for (const CLI::App* command : context.get_subcommands({})) names.push_back(command->get_name());
  for (const CLI::Option* option : context.get_options()) names.push_back(option->get_name());
  const std::string word = Unguarded(unknown.front());
  return fmt::format("unexpected argument '{}'{}", word, DidYouMean(word, names));
}

void AddCommand(CLI::App& app, Command& command, int& thread_count) {
  const Command::Description description = command.Describe();
  CLI::App& parser =
      *app.add_subcommand(std::string(description.name), std::string(description.summary));
  parser.footer(ExamplesFooter(description.examples));
  Arguments arguments(parser);
  command.Declare(arguments);
  parser.add_option("-j,--jobs,--threads", thread_count, "Threads to use (default: one a core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
}

OptionUsage UsageOf(const CLI::Option& option) {
  OptionUsage usage{.is_positional = option.get_positional(),
                    .placeholder = option.get_expected_max() == 0 ? "" : option.get_type_name(),
                    .help = option.get_description()};
  if (usage.is_positional) usage.names.push_back(option.get_name());
  for (const std::string& name : option.get_snames()) usage.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) usage.names.push_back("--" + name);
  return usage;
}

}  // namespace

std::vector<CommandUsage> UsageTable() {
  std::vector<CommandUsage> table;
  for (const auto& command : AllCommands()) {
    CLI::App app;
    int thread_count = 0;
    AddCommand(app, *command, thread_count);
    const Command::Description description = command->Describe();
    CommandUsage usage{std::string(description.name), std::string(description.summary),
                       std::string(description.examples)};
    for (const CLI::Option* option : app.get_subcommand(usage.name)->get_options()) {
      usage.options.push_back(UsageOf(*option));
    }
    table.push_back(std::move(usage));
  }
  return table;
}

void Arguments::Flag(const std::string& names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

void Arguments::Option(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help) {
  // An unset shell variable must not quietly turn `--base "$BASE"` into another check.
  AddTextOption(app_, names, placeholder, value, help)->check([](const std::string& given) {
    return std::string(given.empty() ? "the value is empty" : "");
  });
}

void Arguments::Option(const std::string& names, const std::string& placeholder, long& value,
                       const std::string& help) {
  app_.add_option(names, value, help)->type_name(placeholder);
}

void Arguments::Repeated(const std::string& names, const std::string& placeholder,
                         std::vector<std::string>& values, const std::string& help) {
  AddTextOption(app_, names, placeholder, values, help)->allow_extra_args(false);
}

void Arguments::List(const std::string& names, const std::string& placeholder,
                     std::vector<std::string>& values, const std::string& help) {
  CLI::Option* option = AddTextOption(app_, names, placeholder, values, help);
  if (!option->get_positional()) option->option_text(placeholder + "...");
}

void Arguments::Require(const std::string& name) { app_.get_option(name)->required(); }

std::vector<std::string> Arguments::GivenValues(const std::string& except) const {
  std::vector<std::string> values;
  for (const CLI::Option* option : app_.get_options()) {
    if (option->check_name(except)) continue;
    values.insert(values.end(), option->results().begin(), option->results().end());
  }
  return values;
}

ExitCode RunCommandLine(int argc, char** argv) {
  CLI::App app("Checks that changes to TensorFlow op definitions keep saved graphs loading.",
               "opcompat");
  app.set_version_flag("--version", "opcompat " OPCOMPAT_VERSION);
  app.require_subcommand(1);
  app.footer(ExamplesFooter("opcompat check --base origin/main\n"
                            "opcompat diff tf:2.15 tf:2.19\n"
                            "opcompat COMMAND --help") +
             "\n\nExit codes: 0 passed, 1 found a fault, 2 could not check.");
  const std::vector<std::unique_ptr<Command>> commands = AllCommands();
  int thread_count = 0;
  const auto named = [&](std::string_view name) {
    return std::ranges::find_if(
        commands, [&](const auto& command) { return command->Describe().name == name; });
  };
  // Declaring the options of every command would slow down a short run.
  const auto first_word = named(argc > 1 ? argv[1] : "");
  for (const auto& command : commands) {
    if (first_word == commands.end() || command == *first_word)
      AddCommand(app, *command, thread_count);
  }

  try {
    app.parse(GuardedWords(argc, argv));
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    WriteStandardOutput(help.str());
    return ExitCode::kPassed;
  } catch (const CLI::ParseError& error) {
    const std::string suggestion = SuggestSpelling(app);
    throw Error(
        "{}\nRun 'opcompat {}--help' for usage.", suggestion.empty() ? error.what() : suggestion,
        app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ");
  }
  SetThreadCount(thread_count);
  const std::string& name = app.get_subcommands().front()->get_name();
  const ProgressLine progress(name);
  return (*named(name))->Run();
}

}  // namespace opcompat
