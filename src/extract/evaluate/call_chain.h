#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "extract/text/tokens.h"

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

// A sequence of chained calls: `First(...).Second(...).Third(...)`.
struct CallChain {
  std::vector<Call> calls{};
  // The tokens after the last complete call.
  Tokens rest{};
};

CallChain ReadCallChain(Tokens tokens);

// Throws an error that explains why `rest` is not a valid continuation of a call chain.
[[noreturn]] void RefuseChainEnd(Tokens rest);

}  // namespace opcompat
