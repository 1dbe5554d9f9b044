#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/result.h"

namespace CLI {
class App;
}

namespace opcompat {

// Declares a command's arguments, in CLI11's spelling: "-o,--output", or "NAME" for a positional
// one. It keeps CLI11, which is slow to compile, out of every command's file.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void Flag(const std::string& names, bool& value, const std::string& help);
  // `placeholder` stands for the value in the help: "SOURCE", "FILE", "N".
  void Option(const std::string& names, const std::string& placeholder, std::string& value,
              const std::string& help);
  void Option(const std::string& names, const std::string& placeholder, long& value,
              const std::string& help);
  // Takes one value each time that it is given.
  void Repeated(const std::string& names, const std::string& placeholder,
                std::vector<std::string>& values, const std::string& help);
  // Takes all the values that follow it, verbatim, and can be given again.
  void List(const std::string& names, const std::string& placeholder,
            std::vector<std::string>& values, const std::string& help);
  // Marks an argument that is already declared as required.
  void Require(const std::string& name);

  // Once the command line is parsed: the values that the user gave to any argument but `except`.
  std::vector<std::string> GivenValues(const std::string& except) const;

 private:
  CLI::App& app_;
};

// One subcommand. It keeps the values of its arguments as members.
class Command {
 public:
  struct Description {
    std::string_view name, summary;
    // One or more command lines for --help.
    std::string_view examples;
  };

  virtual ~Command() = default;
  virtual Description Describe() const = 0;
  virtual void Declare(Arguments& arguments) = 0;
  // Throws Error where it cannot give an answer.
  virtual ExitCode Run() = 0;
};

}  // namespace opcompat
