#pragma once

#include <string_view>
#include <unordered_set>

#include "extract/source_set.h"
#include "extract/tensorflow_macros.h"

namespace opcompat {

// The macros that make one kind of registration: TensorFlow's own, and each macro of some files
// that has a definition that leads to one.
class RegisteringNames {
 public:
  RegisteringNames(const SourceFiles& files, Registration kind);

  bool Contains(std::string_view name) const { return names_.contains(name); }

  // Whether the file's code uses one, or looks as if it used one that we have not seen.
  bool AreUsedBy(const SourceFile& file) const;

  // For expanded code: whether `tokens` start with a call of a macro that was never defined and
  // that seems to stand for registrations.
  bool IsUnexpandedCall(Tokens tokens) const;

 private:
  Registration kind_;
  std::unordered_set<std::string_view> names_;
};

}  // namespace opcompat
