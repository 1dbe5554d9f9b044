#include "extract/registration/builder_calls.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "extract/evaluate/statements.h"

namespace opcompat {
namespace {

// Whether a statement tests a status, asserts or logs.
bool ChecksStatus(Tokens statement) {
  static const std::set<std::string_view> kWords{"CHECK",  "DCHECK", "QCHECK", "ASSERT",
                                                 "assert", "LOG",    "VLOG"};
  return Mentions(statement, "TF_GetCode") || statement[0].text == "TF_DeleteStatus" ||
         std::ranges::any_of(Split(statement[0].text, '_'),
                             [](std::string_view word) { return kWords.contains(word); });
}

class BuilderWalk {
 public:
  BuilderWalk(std::string_view builder, const BuilderApi& api, Constants& constants,
              const std::function<void(const Call&)>& apply)
      : builder_(builder), api_(api), constants_(constants), apply_(apply) {}

  // Returns true once the builder has been registered.
  bool Walk(Tokens statements, const NameScope& scope, int depth) {
    if (depth > kMaxNesting) throw Error("helpers nest more than {} deep", kMaxNesting);
    for (const Tokens statement : StatementsThatRun(statements)) {
      constants_.MoveTo(scope);
      if (IsHarmless(statement)) continue;
      Tokens call = statement;
      while (IsAt(call, 0, "::") || IsAt(call, 1, "::")) call = call.subspan(1);
      CallChain chain = ReadCallChain(call);
      const bool is_call = chain.calls.size() == 1 && chain.rest.size() == 1;
      if (!is_call || !Mentions(statement, builder_)) {
        throw Error("cannot tell what {} on line {} does to the builder", Excerpt(statement),
                    statement[0].line);
      }
      if (chain.calls[0].Is(api_.finish)) {
        RequireBuilderAt(chain.calls[0], api_.builder_argument);
        return true;
      }
      if (call[0].text.starts_with(api_.method_prefix)) {
        ApplyMethod(std::move(chain.calls[0]));
        continue;
      }
      const std::optional<InlinedCall> helper = constants_.Inline(statement);
      if (!helper) {
        throw Error(
            "the builder is passed to {}(), whose definition was not found; if a header has it, "
            "add the header's folder with -I",
            call[0].text);
      }
      if (Walk(helper->body, helper->scope, depth + 1)) return true;
    }
    return false;
  }

 private:
  bool IsHarmless(Tokens statement) const {
    if (statement[0].text == "return" && statement.size() <= 3) return true;
    if (!Mentions(statement, builder_))
      return ReadDeclaration(statement) || ChecksStatus(statement);
    // A test that the builder was made, such as `if (builder == nullptr) return;`.
    const auto is_only_compared = [&](const Token& token) {
      const std::size_t at = &token - statement.data();
      return token.text != builder_ || IsAt(statement, at - 1, "!") ||
             IsAt(statement, at + 3, "nullptr") || IsAt(statement, at + 3, "NULL");
    };
    return (statement[0].text == "if" || ChecksStatus(statement)) &&
           std::ranges::all_of(statement, is_only_compared);
  }

  void RequireBuilderAt(const Call& call, std::size_t index) const {
    if (index >= call.arguments.size() || Spelling(call.arguments[index]) != builder_)
      throw Error("the calls on two builders are mixed");
  }

  void ApplyMethod(Call call) const {
    RequireBuilderAt(call, 0);
    call.arguments.erase(call.arguments.begin());
    Token method = *call.name;
    method.text.remove_prefix(api_.method_prefix.size());
    call.name = &method;
    apply_(call);
  }

  std::string_view builder_;
  const BuilderApi& api_;
  Constants& constants_;
  const std::function<void(const Call&)>& apply_;
};

}  // namespace

void FollowBuilder(Tokens statements, const BuilderApi& api, Constants& constants,
                   const std::function<void(const Call&)>& start,
                   const std::function<void(const Call&)>& apply) {
  const bool is_stored = IsAt(statements, 1, "=");
  const Tokens creation = statements.subspan(is_stored ? 2 : 0);
  const CallChain chain = ReadCallChain(creation);
  if (chain.calls.empty()) RefuseChainEnd(creation);
  start(chain.calls[0]);
  if (!is_stored) throw Error("the builder is not stored in a variable, so it cannot be followed");
  if (!IsAt(chain.rest, 0, ";")) RefuseChainEnd(chain.rest);
  if (!BuilderWalk(statements[0].text, api, constants, apply).Walk(chain.rest, constants.Here(), 0))
    throw Error("the builder is not passed to {} in the block that makes it", api.finish);
}

}  // namespace opcompat
