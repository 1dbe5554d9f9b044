#pragma once

#include <set>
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
  Registration kind() const { return kind_; }
  std::set<std::string_view> macros() const { return {names_.begin(), names_.end()}; }

  // Each call of such a function makes a registration through the C API.
  void AddFunction(std::string_view name) { functions_.insert(name); }
  bool IsFunction(std::string_view name) const { return functions_.contains(name); }

  // Returns true if the file's code uses one of these macros, or appears to use a registration
  // macro whose definition was not found, or the op registry itself.
  bool AreUsedBy(const SourceFile& file) const;

  // Returns true if `tokens`, which are preprocessed code, start with a call of an undefined macro
  // that appears to produce registrations.
  bool IsUnexpandedCall(Tokens tokens) const;

 private:
  Registration kind_;
  std::unordered_set<std::string_view> names_, functions_;
};

}  // namespace opcompat
