#include "extract/registration/direct_registrations.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "extract/evaluate/statements.h"
#include "extract/extract_rules.h"
#include "extract/tensorflow/tensorflow_macros.h"

namespace opcompat {
namespace {

// Each takes a pass over the functions that it uses, so their number in one file is limited.
constexpr std::size_t kMaxDirectRegistrations = 200;

// If `tokens` start with `OpDefBuilder(name)` or `OpDefBuilder builder(name)`, returns the name.
std::optional<Tokens> NameGivenToBuilder(Tokens tokens) {
  if (tokens[0].text != "OpDefBuilder" && tokens[0].text != "OpDefBuilderWrapper")
    return std::nullopt;
  if (TakeName(tokens).size() != 1) return std::nullopt;
  const std::optional<Tokens> name =
      Enclosed(tokens, !tokens.empty() && tokens[0].IsName() ? 1 : 0);
  // `(const char* name)` and `(string name)` declare a constructor or a function.
  const bool declares = name && name->size() > 1 && name->back().IsName() &&
                        (name->front().text == "const" || name->end()[-2].IsName());
  return declares ? std::nullopt : name;
}

// Returns the name itself, or a glob with as much of its start as is a literal.
std::string GlobOfName(Tokens name, Constants& constants) try {
  return constants.String(name);
} catch (const Error&) {
  if (Mentions(name, "?")) return "*";
  const auto first = std::ranges::find_if(name, [&](const Token& token) {
    const std::size_t at = &token - name.data();
    return token.IsString() || (token.IsName() && !IsAt(name, at + 1, "::") &&
                                token.text != "StrCat" && token.text != "string");
  });
  return (first != name.end() && first->IsString() ? StringValue(*first) : "") + "*";
}

std::vector<std::string> NamesRegisteredBy(Tokens call, Constants& constants) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (const std::optional<Tokens> name = NameGivenToBuilder(call.subspan(i)))
      names.push_back(GlobOfName(*name, constants));
    if (const auto glob = OpsOfRegistrationBody(call[i].text)) names.emplace_back(*glob);
  }
  return names.empty() ? std::vector<std::string>{"*"} : names;
}

std::string FingerprintWithItsFunctions(Tokens code, Constants& constants) {
  const NameScope scope = constants.Here();
  std::vector<Tokens> parts{code};
  std::set<std::string_view> seen;
  std::string text;
  for (std::size_t next = 0; next < parts.size(); ++next) {
    text += Fingerprint(parts[next]);
    for (const Token& token : Tokens(parts[next])) {
      if (!token.IsName() || !seen.insert(token.text).second) continue;
      for (const Definition* used : scope.file->Find({token.text}, scope.name))
        parts.push_back(used->value);
    }
  }
  return text;
}

// If `code[index]` is the OpRegistry in `OpRegistry* name` or in `name = OpRegistry::Global()`,
// returns the name.
std::string_view RegistryVariableAt(Tokens code, std::size_t index) {
  if ((IsAt(code, index + 1, "*") || IsAt(code, index + 1, "&")) && index + 2 < code.size())
    return code[index + (IsAt(code, index + 2, "const") && index + 3 < code.size() ? 3 : 2)].text;
  while (index > 0 && (code[index - 1].text == "::" || code[index - 1].text == "*" ||
                       code[index - 1].text == "tensorflow")) {
    --index;
  }
  return index >= 2 && code[index - 1].text == "=" ? code[index - 2].text : "";
}

// `code[index]` is the Register of a call on some object.
bool IsCalledOnRegistry(Tokens code, std::size_t index,
                        const std::set<std::string_view>& variables) {
  // This is enough for `(*OpRegistry::Global()).`.
  constexpr std::size_t kLookBack = 7;
  const std::size_t object = index - (code[index - 1].text == "." ? 2 : 3);
  return (object < index && variables.contains(code[object].text)) ||
         Mentions(code.first(index).last(std::min(index, kLookBack)), "OpRegistry");
}

Finding ReportDirectRegistration(std::string_view way, std::string message, Location location) {
  Finding finding =
      MakeFinding(kRegistrationUndecided, "", std::string(way), message, std::move(location));
  finding.cause = std::move(message);
  finding.fix = "Register it with REGISTER_OP, or check the built library instead.";
  return finding;
}

}  // namespace

std::vector<DirectRegistration> FindDirectRegistrations(Tokens code, Constants& constants,
                                                        const SourceSet& sources,
                                                        Findings& findings) {
  std::vector<DirectRegistration> found;
  std::set<std::string_view> variables;
  for (std::size_t i = 0; i < code.size() && found.size() < kMaxDirectRegistrations; ++i) {
    // The header that defines REGISTER_OP has the code behind it.
    if (!code[i].IsName() || sources.all()[code[i].file]->text->defines_builder_macro) continue;
    if (code[i].text == "OpRegistry") variables.insert(RegistryVariableAt(code, i));
    const bool registers = IsRegisterCallAt(code, i) && IsCalledOnRegistry(code, i, variables);
    const std::optional<Tokens> name = NameGivenToBuilder(code.subspan(i));
    if (!registers && !name) continue;

    constants.MoveTo(code[i]);
    const Tokens statement = FirstStatement(code.subspan(i));
    DirectRegistration direct{
        sources.LocationOf(code[i]), {}, FingerprintWithItsFunctions(statement, constants)};
    if (registers) {
      direct.names = NamesRegisteredBy(Enclosed(code, i + 1).value_or(Tokens()), constants);
      findings.push_back(ReportDirectRegistration(
          "OpRegistry", "an op that is registered through OpRegistry was not read",
          direct.location));
      i = After(code, i + 1) - 1;
    } else {
      // An OpDefBuilder also makes the signatures of functions, which are never registered.
      direct.names = {GlobOfName(name.value_or(Tokens()), constants)};
      if (code[i].text == "OpDefBuilder") std::erase(direct.names, "*");
      findings.push_back(ReportDirectRegistration(
          "OpDefBuilder", "an op that is built with OpDefBuilder was not read", direct.location));
    }
    found.push_back(std::move(direct));
  }
  return found;
}

}  // namespace opcompat
