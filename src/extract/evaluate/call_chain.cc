#include "extract/evaluate/call_chain.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

// The most tokens to scan for the end of `name<type>`. No dtype is spelt with more.
constexpr std::size_t kLookAhead = 32;

std::optional<Call> TakeCall(Tokens& tokens) {
  if (tokens.empty() || !tokens[0].IsName()) return std::nullopt;
  Call call{.name = tokens.data()};
  std::size_t open = 1;
  if (IsAt(tokens, 1, "<")) {
    while (open < std::min(tokens.size(), kLookAhead) && tokens[open].text != "(") ++open;
    if (tokens[open - 1].text != ">") return std::nullopt;
    call.type = tokens.subspan(2, open - 3);
  }
  const std::optional<Tokens> arguments = Enclosed(tokens, open);
  if (!arguments) return std::nullopt;
  call.arguments = SplitAt(*arguments, ",");
  tokens = tokens.subspan(After(tokens, open));
  return call;
}

}  // namespace

const std::vector<Tokens>& Call::Arguments(std::size_t count) const {
  if (arguments.size() != count) {
    throw Error("{} takes {}, not {}", name->text, Count(count, "argument"), arguments.size());
  }
  return arguments;
}

CallChain ReadCallChain(Tokens tokens) {
  CallChain chain{.rest = tokens};
  while (std::optional<Call> call = TakeCall(tokens)) {
    chain.calls.push_back(std::move(*call));
    chain.rest = tokens;
    if (!IsAt(tokens, 0, ".")) break;
    tokens = tokens.subspan(IsAt(tokens, 1, "template") ? 2 : 1);
  }
  return chain;
}

void RefuseChainEnd(Tokens rest) {
  const Tokens next = IsAt(rest, 0, ".") ? rest.subspan(1) : rest;
  if (next.size() <= 1) throw Error("it is cut off: the file ends before its ';'");
  if (next[0].kind == Token::Kind::kMissingInclude) {
    throw Error("the header that line {} includes was not found; add its folder with -I",
                next[0].line);
  }
  if (next[1].text == "(" && next[1].reach == 0) {
    throw Error("it is cut off: the '{}(' on line {} is never closed", next[0].text, next[0].line);
  }
  throw Error("expected a call or ';' on line {}, but found '{}'{}", next[0].line,
              Abbreviate(next[0].text, 60),
              next[0].IsName() ? "; if that is a macro, add its header's folder with -I" : "");
}

}  // namespace opcompat
