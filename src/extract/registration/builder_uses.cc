#include "extract/registration/builder_uses.h"

#include <algorithm>
#include <utility>

#include "extract/evaluate/statements.h"

namespace opcompat {
namespace {

// The most loops and callers that one registration is followed through.
constexpr int kMaxCallerDepth = 16;

// The statements from the making of a builder to its registration, or to the end of their block.
Tokens StatementsOfBuilder(Tokens code, std::size_t index, const BuilderApi& api) {
  const bool is_stored = index >= 2 && code[index - 1].text == "=" && code[index - 2].IsName();
  const Tokens all = code.subspan(is_stored ? index - 2 : index);
  Tokens rest = all;
  TakeStatement(rest);
  while (!rest.empty() && rest[0].text != "}") {
    const Tokens statement = TakeStatement(rest);
    if (Mentions(statement, api.finish) || Mentions(statement, code[index].text)) break;
  }
  return all.first(all.size() - rest.size());
}

// `use` starts with a function's name. Returns the name with its arguments, or the name alone.
Tokens CallAt(Tokens use) {
  Tokens rest = use;
  TakeName(rest);
  return use.first(use.size() - rest.size() + (Enclosed(rest, 0) ? After(rest, 0) : 0));
}

bool MeansAnotherFunction(Tokens use, const Definition& function, Constants& unit) {
  const Definitions& definitions = unit.names().definitions();
  const NameScope scope = definitions.ScopeAt(use[0]);
  const std::vector<const Definition*> found = definitions.Find(TakeName(use), scope.name);
  return !found.empty() && std::ranges::none_of(found, [&](const Definition* other) {
    return other->value.data() == function.value.data();
  });
}

std::vector<Token> SubstituteAt(Tokens part, const NameBindings& bindings, Constants& unit) {
  const Definition* function = unit.names().definitions().FunctionAround(part[0]);
  return function == nullptr ? std::vector<Token>(part.begin(), part.end())
                             : unit.Substitute(*function, part, bindings);
}

}  // namespace

std::vector<Unreadable> BuilderUses::Read(Tokens code, std::size_t index) {
  start_ = &code[index];
  const Tokens statements = StatementsOfBuilder(code, index, api_);
  ReadAt({*start_, constants_,
          [&](const NameBindings& bindings) {
            return SubstituteAt(statements, bindings, constants_);
          }},
         {}, 0);
  return std::exchange(failures_, {});
}

// Loops and callers are looked at only if the statements cannot be read without them, since most
// parameters, such as a status, have no bearing on what is registered.
void BuilderUses::ReadAt(const Site& site, const NameBindings& bindings, int depth) {
  const std::vector<Token> statements = site.make(bindings);
  constants_.MoveTo(*start_);
  std::optional<Unreadable> failure = hooks_.read(statements, site.token, constants_);
  if (!failure) return;
  const Definition* function = site.constants.names().definitions().FunctionAround(site.token);
  if (function != nullptr && HasUnknown(statements) && depth < kMaxCallerDepth &&
      (ReadEachItem(site, *function, bindings, statements, depth) ||
       ReadEachCall(site, *function, bindings, depth))) {
    return;
  }
  failure->fingerprint = Fingerprint(statements);
  failures_.push_back(std::move(*failure));
}

bool BuilderUses::ReadEachItem(const Site& site, const Definition& function,
                               const NameBindings& bindings, Tokens statements, int depth) {
  for (const FunctionBody::Loop& loop :
       site.constants.names().BodyOf(function).LoopsAround(site.token)) {
    if (bindings.contains(loop.variable) || !Mentions(statements, loop.variable)) continue;
    const std::vector<Token> written = site.constants.Substitute(function, loop.list, bindings);
    site.constants.MoveTo(site.token);
    Tokens list = written;
    if (!IsAt(list, 0, "{")) list = site.constants.MeaningOf(list, Definition::Kind::kValue);
    const std::optional<Tokens> items = Enclosed(list, 0, "{");
    if (!items) continue;
    for (const Tokens item : SplitAt(*items, ",")) {
      if (item.empty()) continue;
      NameBindings with_item = bindings;
      with_item[loop.variable].assign(item.begin(), item.end());
      ReadAt(site, with_item, depth + 1);
    }
    return true;
  }
  return false;
}

bool BuilderUses::ReadEachCall(const Site& site, const Definition& function,
                               const NameBindings& bindings, int depth) {
  if (function.parameters.empty() && function.template_parameters.empty()) return false;
  std::vector<Constants*> units = hooks_.other_units(function);
  if (std::ranges::count(units, &site.constants) == 0) units.insert(units.begin(), &site.constants);
  // Many units include a header, and those that do not call its function register nothing.
  bool is_settled = !function.is_member && hooks_.is_in_header(site.token);
  for (Constants* unit : units) {
    for (const Tokens use : unit->names().UsesOf(function.name)) {
      if (MeansAnotherFunction(use, function, *unit)) continue;
      const Maker make = [&](const NameBindings& of_caller) {
        const std::vector<Token> call = SubstituteAt(CallAt(use), of_caller, *unit);
        unit->MoveTo(use[0]);
        NameBindings all = bindings;
        all.merge(unit->Bind(function, call).value_or(NameBindings()));
        return site.make(all);
      };
      ReadAt({use[0], *unit, make}, {}, depth + 1);
      is_settled = true;
    }
  }
  return is_settled;
}

}  // namespace opcompat
