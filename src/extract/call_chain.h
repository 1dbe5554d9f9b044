#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "extract/tokens.h"

namespace opcompat {

// `name(arguments)` or `name<type>(arguments)`.
struct Call {
  const Token* name = nullptr;
  Tokens type{};
  std::vector<Tokens> arguments{};

  bool Is(std::string_view text) const { return name->text == text; }
  // Throws unless there are exactly `count` arguments.
  const std::vector<Tokens>& Arguments(std::size_t count) const;
};

// `First(...).Second(...).Third(...)`, as far as it goes.
struct CallChain {
  std::vector<Call> calls{};
  // What follows the last whole call.
  Tokens rest{};
};

CallChain ReadCallChain(Tokens tokens);

// Throws, saying why a chain cannot go on with `rest`.
[[noreturn]] void RefuseChainEnd(Tokens rest);

}  // namespace opcompat
