#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "extract/evaluate/constants.h"
#include "extract/registration/builder_calls.h"
#include "extract/unreadable.h"

namespace opcompat {

// Reads a registration of the C API once for each time that the code makes it. The statements may
// stand in a loop over a list, or in a function whose callers supply a name, a device or a type.
class BuilderUses {
 public:
  struct Hooks {
    // Reads statements that suit FollowBuilder. `place` is the token to report them at.
    std::function<std::optional<Unreadable>(Tokens statements, const Token& place, Constants&)>
        read;
    // Called for each function whose callers are needed. Returns the translation units that may
    // call it, with or without its own.
    std::function<std::vector<Constants*>(const Definition&)> other_units;
    // Whether the token is in a header.
    std::function<bool(const Token&)> is_in_header;
  };

  BuilderUses(Constants& constants, const BuilderApi& api, Hooks hooks)
      : constants_(constants), api_(api), hooks_(std::move(hooks)) {}

  // `code[index]` is the function that makes a builder. Returns the uses that cannot be read.
  std::vector<Unreadable> Read(Tokens code, std::size_t index);

 private:
  // Makes the registration's statements, given the values of one function's parameters and loop
  // variables.
  using Maker = std::function<std::vector<Token>(const NameBindings&)>;
  // A token that leads to the registration, in the unit of `constants`.
  struct Site {
    const Token& token;
    Constants& constants;
    Maker make;
  };

  void ReadAt(const Site& site, const NameBindings& bindings, int depth);
  // These return false if there is no such loop, or no caller.
  bool ReadEachItem(const Site& site, const Definition& function, const NameBindings& bindings,
                    Tokens statements, int depth);
  bool ReadEachCall(const Site& site, const Definition& function, const NameBindings& bindings,
                    int depth);

  Constants& constants_;
  const BuilderApi& api_;
  Hooks hooks_;
  const Token* start_ = nullptr;
  std::vector<Unreadable> failures_;
};

}  // namespace opcompat
