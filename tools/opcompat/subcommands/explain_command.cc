#include <memory>

#include "base/error.h"
#include "base/file.h"
#include "command.h"
#include "policy/all_rules.h"
#include "report/rule_reference.h"

namespace opcompat {
namespace {

class ExplainCommand : public Command {
 public:
  Description Describe() const override {
    return {"explain", "Say why a rule exists and how to fix a finding, or list the rules",
            "opcompat explain\nopcompat explain attr-moved-to-input"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("RULE", "", id_, "A rule's id (default: list them all)");
    arguments.Option("--format", "FORMAT", format_, "text (the default), json or markdown");
  }

  ExitCode Run() override {
    const std::vector<const Rule*> rules = id_.empty() ? AllRules() : std::vector{FindRule(id_)};
    if (rules.front() == nullptr) throw Error("{}", DescribeUnknownRule(id_));
    WriteStandardOutput(Format(rules));
    return ExitCode::kPassed;
  }

 private:
  std::string Format(RuleList rules) const {
    if (format_ == "text") return RulesAsText(rules);
    if (format_ == "json") return RulesAsJson(rules);
    if (format_ == "markdown") return RulesAsMarkdown(rules);
    throw Error("--format takes text, json or markdown, not '{}'", format_);
  }

  std::string id_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> MakeExplainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace opcompat
