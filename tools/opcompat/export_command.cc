#include <map>
#include <memory>

#include "base/error.h"
#include "command.h"
#include "output.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"
#include "source_arguments.h"

namespace opcompat {
namespace {

class ExportCommand : public Command {
 public:
  Description Describe() const override {
    return {"export", "Write sources as one OpList, sorted and in TensorFlow's format",
            "opcompat export tf:2.19 -o ops.pbtxt\n"
            "opcompat export ops.pbtxt -o ops.pb\n"
            "opcompat export src/ops --no-prose"};
  }

  void Declare(Arguments& arguments) override {
    arguments.List("SOURCE", "", spellings_, "What to export; a history keeps all its entries");
    arguments.Require("SOURCE");
    arguments.Option("-o,--output", "FILE", output_, "Write to this file, in binary if it is *.pb");
    arguments.Flag("--no-prose", drops_prose_,
                   "Leave out summaries, descriptions and explanations");
    sources_.Declare(arguments);
  }

  ExitCode Run() override {
    pb::OpList list;
    for (const auto& [name, entries] : LoadAll()) {
      for (const OpEntry& entry : entries) {
        *list.add_op() = drops_prose_ ? WithoutProse(*entry.def) : *entry.def;
      }
    }
    WriteOutput(output_, IsBinaryPath(output_) ? ToBinary(list) : ToText(list));
    return ExitCode::kPassed;
  }

 private:
  // An op that several sources have is written once, so they must agree on it.
  History::EntriesByOp LoadAll() const {
    Sources sources = sources_.Open();
    History::EntriesByOp all;
    for (const std::string& spelling : spellings_) {
      const History source = sources.LoadHistory(spelling);
      if (source.ops().empty()) throw Error("{}: empty: it holds no ops", source.label());
      for (const auto& [name, entries] : source.ops()) {
        const std::vector<OpEntry>& kept = all.try_emplace(name, entries).first->second;
        const auto agree = [](const OpEntry& a, const OpEntry& b) {
          return SameSignature(*a.def, *b.def);
        };
        if (std::ranges::equal(kept, entries, agree)) continue;
        throw Error("{}: op {} differs from the one at {}", ToString(entries.front().location),
                    name, ToString(kept.front().location));
      }
    }
    return all;
  }

  std::vector<std::string> spellings_;
  std::string output_;
  bool drops_prose_ = false;
  SourceArguments sources_;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace opcompat
