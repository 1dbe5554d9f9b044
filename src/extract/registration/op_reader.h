#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extract/evaluate/call_chain.h"
#include "extract/evaluate/constants.h"
#include "extract/registration/op_spec.h"
#include "extract/tensorflow/type_classes.h"
#include "pbtxt/op_entry.h"
#include "registry/finding.h"
#include "registry/op_def.h"

namespace opcompat {

// Returns true for a builder method that sets a shape or type inference function. Such calls do not
// change the OpDef.
bool IsInferenceCall(std::string_view name);

// Reads one registration of an op.
class OpReader {
 public:
  // `file` is the number of the file that `location` is in.
  OpReader(Constants& constants, const BuildDtypes& dtypes, Location location, int file = 0);

  // `tokens` start at the registration's macro, or suit FollowBuilder. Throws if it cannot be read.
  OpEntry Read(Tokens tokens);

  // The progress of Read, for error messages: the op's name, or "" if it was not reached, and the
  // line at which reading stopped.
  const std::string& name() const { return op_.name(); }
  int line() const { return line_; }
  // Problems that would make TensorFlow reject the registration but are not visible in the OpDef.
  const Findings& findings() const { return findings_; }
  const std::vector<TypeClassUse>& class_uses() const { return class_uses_; }

 private:
  struct Spec {
    std::string text;
    int line;
  };

  void ReadShim(Tokens kernel_class);
  void ReadMacro(Tokens tokens);
  void ReadCApiCall(Call call);
  void ReadCall(const Call& call);
  void ParseSpecs();
  void ReportMissingDtypes(const AttrSpec& spec);
  void ImplyFromArg(const pb::ArgDef& arg, const AttrIndex& attrs);
  int LineOf(const Token& token) const;

  Constants& constants_;
  const BuildDtypes& dtypes_;
  Location location_;
  int file_, line_;
  pb::OpDef op_;
  PartLines lines_;
  std::vector<Spec> attrs_, inputs_, outputs_;
  std::string doc_;
  Tokens type_constructor_;
  Findings findings_;
  std::vector<TypeClassUse> class_uses_;
};

}  // namespace opcompat
