#include "support/program.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/installation.h"
#include "base/text.h"
#include "support/catch.h"

namespace opcompat {

ProcessResult RunOpcompat(std::vector<std::string> arguments, const std::string& folder,
                          std::string_view input) {
  arguments.insert(arguments.begin(), SiblingProgram("opcompat"));
  return RunProcess({.arguments = std::move(arguments), .folder = folder}, input,
                    std::chrono::minutes(14));
}

nlohmann::json RunForJson(std::vector<std::string> arguments, const std::string& folder) {
  arguments.insert(arguments.end(), {"--format", "json"});
  const ProcessResult result = RunOpcompat(std::move(arguments), folder);
  INFO(result.errors);
  REQUIRE((result.status == 0 || result.status == 1));
  return nlohmann::json::parse(result.output);
}

std::set<std::string> FindingKeys(const nlohmann::json& report) {
  std::set<std::string> keys;
  for (const nlohmann::json& finding : report.at("findings")) {
    keys.emplace(Trim(
        Join({finding.at("severity"), finding.at("rule"), finding.at("op"), finding.at("subject")},
             " ")));
  }
  return keys;
}

std::string RunGit(std::vector<std::string> arguments, const std::string& folder) {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"});
  ProcessResult result =
      RunProcess({.arguments = std::move(arguments),
                  .environment = {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"},
                  .folder = folder});
  INFO(result.errors);
  REQUIRE(result.status == 0);
  return std::move(result.output);
}

ProcessResult RunShell(const std::string& script, const std::string& folder) {
  const std::string start =
      "set -e; exec 2>&1; PATH=" + ShellQuote(SiblingProgram("")) + ":$PATH\n";
  return RunProcess(
      {.arguments = {"bash", "-c", start + script},
       .environment = {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
                       "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
                       "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
                       // Tests take their submodules from local folders.
                       "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.file.allow",
                       "GIT_CONFIG_VALUE_0=always"},
       .folder = folder},
      "", std::chrono::minutes(5));
}

std::string TestRepository::Shell(const std::string& script) const { return Expect(0, script); }

std::string TestRepository::Expect(int status, const std::string& script) const {
  ProcessResult result = RunShell(script, path());
  INFO(script << "\n" << result.output);
  REQUIRE(result.status == status);
  return std::move(result.output);
}

TestRepository::TestRepository() { Git({"init", "--quiet", "--initial-branch=main"}); }

std::string TestRepository::Git(std::vector<std::string> arguments) const {
  return RunGit(std::move(arguments), path());
}

void TestRepository::CommitAll(const std::string& message) const {
  Git({"add", "--all"});
  Git({"commit", "--quiet", "--allow-empty", "--message", message});
}

const std::string& TensorFlowCommits() {
  static const TempFolder kFolder;
  if (std::filesystem::is_empty(kFolder.path())) {
    RunGit({"clone", "--quiet", "--bare", SharedPath("history/commits.bundle"), "."},
           kFolder.path());
  }
  return kFolder.path();
}

}  // namespace opcompat
