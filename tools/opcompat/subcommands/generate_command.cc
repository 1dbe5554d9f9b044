#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "policy/all_rules.h"
#include "usage_table.h"

namespace opcompat {
namespace {

// "\&" keeps a leading dot or quote from being read as a request.
std::string Roff(std::string_view text) {
  return "\\&" + boost::replace_all_copy(boost::replace_all_copy(std::string(text), "\\", "\\e"),
                                         "-", "\\-");
}

std::string ManPage() {
  std::string page =
      ".TH OPCOMPAT 1\n.SH NAME\nopcompat \\- check changes to TensorFlow op definitions\n"
      ".SH SYNOPSIS\n.B opcompat\n.I COMMAND\n[\\fIARGUMENTS\\fR]\n"
      ".SH DESCRIPTION\nA SOURCE is an OpList file, \\- for standard input, a history folder, "
      "REV:PATH\n"
      "in git, a bundled release such as tf:2.19, C++ sources, or a TensorFlow library.\n"
      ".SH COMMANDS\n";
  for (const CommandUsage& command : UsageTable()) {
    page += fmt::format(".SS {}\n{}.\n", command.name, Roff(command.summary));
    for (const OptionUsage& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", Roff(Join(option.names, ", ")),
                          Roff(option.is_positional ? "" : option.placeholder), Roff(option.help));
    }
    page += ".PP\n.EX\n";
    for (const std::string_view line : Split(command.examples, '\n')) page += Roff(line) + "\n";
    page += ".EE\n";
  }
  return page +
         ".SH EXIT STATUS\n0 if the check passed, 1 if it found a fault, 2 if it could not check.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/opcompat under the installation's prefix.\n";
}

// For each command a shell `case` arm that sets $flags and $operands.
std::string CompletionArms() {
  std::string arms;
  for (const CommandUsage& command : UsageTable()) {
    std::vector<std::string> options;
    for (const OptionUsage& option : command.options) {
      if (!option.is_positional)
        options.insert(options.end(), option.names.begin(), option.names.end());
    }
    std::vector<std::string> operands;
    if (command.name == "explain") {
      for (const Rule* rule : AllRules()) operands.emplace_back(rule->id);
    }
    arms += fmt::format("    {}) flags='{}' operands='{}' ;;\n", command.name, Join(options, " "),
                        Join(operands, " "));
  }
  return arms;
}

std::string BashCompletion() {
  std::vector<std::string> names;
  for (const CommandUsage& command : UsageTable()) names.push_back(command.name);
  return fmt::format(R"sh(_opcompat() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flags='--help --version' operands='{}'
  [ "$COMP_CWORD" = 1 ] || case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $word != -* ]] || operands=$flags
  mapfile -t COMPREPLY < <(compgen -W "$operands" -- "$word")
}}
complete -o default -F _opcompat opcompat
)sh",
                     Join(names, " "), CompletionArms());
}

std::string ZshCompletion() {
  std::string commands;
  for (const CommandUsage& command : UsageTable()) {
    commands += "    " + ShellQuote(command.name + ":" + command.summary) + "\n";
  }
  return fmt::format(R"sh(#compdef opcompat
local flags operands
if (( CURRENT == 2 )); then
  local -a described=(
{}  )
  _describe command described
else
  case $words[2] in
{}  esac
  [[ $PREFIX != -* ]] || operands=$flags
  compadd -- ${{=operands}} || _files
fi
)sh",
                     commands, CompletionArms());
}

class GenerateCommand : public Command {
 public:
  Description Describe() const override {
    return {"generate", "Print the man page or a shell's completion script",
            "source <(opcompat generate bash)\nopcompat generate man | man -l -"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("WHAT", "", what_, "man, bash or zsh");
    arguments.Require("WHAT");
  }

  ExitCode Run() override {
    if (what_ != "man" && what_ != "bash" && what_ != "zsh") {
      throw Error("generate takes man, bash or zsh, not '{}'", what_);
    }
    WriteStandardOutput(what_ == "man"    ? ManPage()
                        : what_ == "bash" ? BashCompletion()
                                          : ZshCompletion());
    return ExitCode::kPassed;
  }

 private:
  std::string what_;
};

}  // namespace

std::unique_ptr<Command> MakeGenerateCommand() { return std::make_unique<GenerateCommand>(); }

}  // namespace opcompat
