#pragma once

#include <string_view>
#include <unordered_set>

#include "extract/tensorflow/tensorflow_macros.h"
#include "extract/text/source_set.h"

namespace opcompat {

// The set of macros that produce one kind of registration: TensorFlow's own, and every macro in the
// given files that can expand to one of those, directly or indirectly.
class RegisteringNames {
 public:
  RegisteringNames(const SourceFiles& files, Registration kind);

  bool Contains(std::string_view name) const { return names_.contains(name); }

  // Returns true if the file's code uses one of these macros, or appears to use a registration
  // macro whose definition was not found.
  bool AreUsedBy(const SourceFile& file) const;

  // Returns true if `tokens`, which are preprocessed code, start with a call of an undefined macro
  // that appears to produce registrations.
  bool IsUnexpandedCall(Tokens tokens) const;

 private:
  Registration kind_;
  std::unordered_set<std::string_view> names_;
};

}  // namespace opcompat
