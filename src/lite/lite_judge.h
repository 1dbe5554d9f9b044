#pragma once

#include <map>
#include <set>
#include <string>

#include "lite/flex_judge.h"
#include "lite/lite_needs.h"
#include "model/judge.h"

namespace opcompat {

// What the app that embeds the interpreter adds to it or leaves out.
struct LiteApp {
  bool has_flex_delegate = true;
  // The names of the custom ops that it registers.
  std::set<std::string, std::less<>> custom_ops{};
};

// Judges one TFLite file against the interpreters of releases. Every target must be a release.
class LiteJudge : public VerdictSource {
 public:
  // The model and the targets must outlive the judge.
  LiteJudge(const LiteModel& model, LiteApp app, Targets& targets);

  ModelOutline Outline() const override;
  ModelVerdict Against(const Target& target) override;

  const LiteNeeds& needs() const { return needs_; }
  // "FULLY_CONNECTED", or "BUILTIN_250" for a code that no bundled release knows.
  std::string NameOf(int code) const;

 private:
  void CheckFormat(const LiteFacts& facts, ModelVerdict& verdict) const;
  void CheckBuiltins(const LiteFacts& facts, ModelVerdict& verdict) const;
  void NoteUnprobedKernels(int code, const LiteNeeds::Builtin& builtin,
                           ModelVerdict& verdict) const;
  void CheckFlexOp(const std::string& name, const NodeTally& nodes, const LiteFacts& facts,
                   ModelVerdict& verdict) const;
  void CheckCustomOp(const std::string& name, const LiteNeeds::Custom& op, const LiteFacts& facts,
                     ModelVerdict& verdict) const;

  const LiteModel& model_;
  LiteApp app_;
  LiteNeeds needs_;
  std::map<int, std::string> names_;
  // See ProbedKernelKeys.
  std::map<int, std::set<std::string>> probed_;
  FlexJudge flex_;
};

}  // namespace opcompat
