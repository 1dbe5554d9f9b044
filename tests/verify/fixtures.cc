#include "verify/fixtures.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/text.h"
#include "kernels/judge/numbers.h"
#include "kernels/kernels.h"
#include "registry/op_def.h"
#include "support/files.h"

namespace opcompat {

const Registry& BundledOps() {
  static const Registry kOps = ParseRegistry(ReadFile(SourcePath("data/ops.pbtxt")));
  return kOps;
}

std::vector<std::string> OpsToTest() {
  std::vector<std::string> ops = KernelOps();
  const char* globs = std::getenv("OPCOMPAT_TEST_OPS");
  if (globs == nullptr) return ops;
  std::erase_if(ops, [&](const std::string& op) {
    return std::ranges::none_of(Split(globs, ' '), [&](std::string_view glob) {
      return GlobMatches(std::string(glob), op);
    });
  });
  return ops;
}

Registry SomeOps(const std::vector<std::string>& names,
                 const std::function<void(pb::OpDef&)>& edit) {
  std::vector<OpEntry> entries;
  for (const std::string& name : names) {
    pb::OpDef op = *BundledOps().Get(name).def;
    if (edit) edit(op);
    entries.push_back(MakeOpEntry(std::move(op), {"ops.pbtxt"}));
  }
  return {"ops.pbtxt", std::move(entries)};
}

pb::AttrDef& AttrOf(pb::OpDef& op, std::string_view name) {
  return *op.mutable_attr(AttrIndex(op).IndexOf(name));
}

PlantedBackend WithUnaryFault(const std::function<long double(long double, long double)>& result) {
  return PlantedBackend([=](const OpCall& call, const auto& run) {
    Outcome outcome = run(call);
    for (Tensor& output : outcome.outputs) {
      for (std::int64_t n = 0; n < output.size(); ++n) {
        judge::Store(output, n,
                     result(judge::Load(call.inputs[0], n).real(), judge::Load(output, n).real()));
      }
    }
    return outcome;
  });
}

Replay ReplayOn(Backend& backend, const std::vector<RecordedCase>& cases, const Registry& registry,
                const VerifyOptions& options) {
  Replay replay;
  replay.verification = ReplayCases(cases, registry, backend, options, replay.tally);
  return replay;
}

Selection OnlyDtypes(std::set<pb::DataType> dtypes) {
  return [dtypes = std::move(dtypes)](const OpEntry&, const pb::AttrDef*, pb::DataType dtype) {
    return dtypes.contains(dtype);
  };
}

std::vector<std::string> KeysOf(const Verification& verification) {
  std::vector<std::string> keys;
  for (const Finding& finding : verification.findings) {
    keys.push_back(fmt::format("{} {} {}{}", SeverityName(finding.severity), finding.rule->id,
                               finding.op, finding.preexisting ? " (pre-existing)" : ""));
  }
  return keys;
}

std::string TextOf(const Finding& finding) {
  std::string text = finding.message;
  for (const Detail& detail : finding.details) text += "; " + detail.label + " " + detail.value;
  return text;
}

const Cell& CellOf(const Verification& verification, std::string_view op, pb::DataType dtype) {
  for (const Cell& cell : verification.cells) {
    if (cell.op == op && cell.dtype == dtype) return cell;
  }
  throw Error("{} has no such cell", op);
}

}  // namespace opcompat
