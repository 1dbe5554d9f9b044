#include "commands.h"

namespace opcompat {

// Each is defined in its command's file, such as check_command.cc.
std::unique_ptr<Command> MakeCheckCommand();
std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeUpdateCommand();
std::unique_ptr<Command> MakeForkCommand();
std::unique_ptr<Command> MakeMergeCommand();
std::unique_ptr<Command> MakeChangelogCommand();
std::unique_ptr<Command> MakeShowCommand();
std::unique_ptr<Command> MakeExportCommand();
std::unique_ptr<Command> MakeVerifyCommand();
std::unique_ptr<Command> MakeCoverageCommand();
std::unique_ptr<Command> MakeInitCommand();
std::unique_ptr<Command> MakeModelCommand();
std::unique_ptr<Command> MakeConvertCommand();
std::unique_ptr<Command> MakeCaptureCommand();
std::unique_ptr<Command> MakeExplainCommand();
std::unique_ptr<Command> MakeGenerateCommand();

std::vector<std::unique_ptr<Command>> AllCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(MakeCheckCommand());
  commands.push_back(MakeDiffCommand());
  commands.push_back(MakeUpdateCommand());
  commands.push_back(MakeForkCommand());
  commands.push_back(MakeMergeCommand());
  commands.push_back(MakeChangelogCommand());
  commands.push_back(MakeShowCommand());
  commands.push_back(MakeExportCommand());
  commands.push_back(MakeVerifyCommand());
  commands.push_back(MakeCoverageCommand());
  commands.push_back(MakeInitCommand());
  commands.push_back(MakeModelCommand());
  commands.push_back(MakeConvertCommand());
  commands.push_back(MakeCaptureCommand());
  commands.push_back(MakeExplainCommand());
  commands.push_back(MakeGenerateCommand());
  return commands;
}

}  // namespace opcompat
