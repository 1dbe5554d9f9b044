#include "extract/preprocess/registering_names.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <vector>

namespace opcompat {
namespace {

// Returns true for a name that has no lowercase letters before its first underscore and is longer
// than a typical template parameter.
bool IsSpeltLikeMacro(const Token& token) {
  const std::string_view head = token.text.substr(0, token.text.find('_'));
  return token.IsName() && token.text.size() > 2 && !head.empty() &&
         std::ranges::none_of(head, [](unsigned char c) { return std::islower(c) != 0; });
}

bool MayUseOpRegistry(const SourceFile& file) {
  const Tokens tokens = file.lexed.tokens;
  bool names_registry = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    names_registry |= tokens[i].text == "OpRegistry";
    if (names_registry && IsRegisterCallAt(tokens, i)) return true;
  }
  return false;
}

}  // namespace

RegisteringNames::RegisteringNames(const SourceFiles& files, Registration kind) : kind_(kind) {
  std::unordered_multimap<std::string_view, std::string_view> users;
  std::vector<std::string_view> queue = RegistrationMacros(kind);
  for (const SourceFile* file : files) {
    for (const MacroDefinition& macro : file->macros) {
      for (const std::string_view use : macro.uses) {
        users.emplace(use, macro.name);
        // The macro probably builds the name of a registration macro by token pasting.
        if (use == "REGISTER_") queue.push_back(macro.name);
        if (kind == Registration::kOp && use == "OpRegistry" &&
            std::ranges::count(macro.uses, "Register") > 0)
          queue.push_back(macro.name);
      }
    }
  }
  while (!queue.empty()) {
    const std::string_view name = queue.back();
    queue.pop_back();
    if (!names_.insert(name).second) continue;
    const auto [first, last] = users.equal_range(name);
    for (auto user = first; user != last; ++user) queue.push_back(user->second);
  }
}

bool RegisteringNames::AreUsedBy(const SourceFile& file) const {
  if (kind_ == Registration::kOp && MayUseOpRegistry(file)) return true;
  for (const SourceLine& line : file.lines) {
    for (std::size_t i = 0; line.IsCode() && i < line.tokens.size(); ++i) {
      const Token& token = line.tokens[i];
      const bool is_use =
          token.IsName() ? Contains(token.text) || SoundsLikeRegistration(token.text, kind_)
                         : kind_ == Registration::kOp && StartsWithSpecCall(line.tokens.subspan(i));
      if (is_use) return true;
    }
  }
  return false;
}

bool RegisteringNames::IsUnexpandedCall(Tokens tokens) const {
  const std::optional<Tokens> arguments = Enclosed(tokens, 1);
  if (!arguments || !IsSpeltLikeMacro(tokens[0]) || IsAt(*arguments, 0, "const")) return false;
  if (Contains(tokens[0].text) || SoundsLikeRegistration(tokens[0].text, kind_)) return true;
  if (kind_ == Registration::kOp && StartsWithSpecCall(tokens.subspan(After(tokens, 1))))
    return true;
  return std::ranges::any_of(SplitAt(*arguments, ","), [&](Tokens argument) {
    return argument.size() == 1 && IsSpeltLikeMacro(argument[0]) && Contains(argument[0].text);
  });
}

}  // namespace opcompat
