#include "extract/evaluate/unit_names.h"

#include <algorithm>

#include "base/error.h"

namespace opcompat {
namespace {

bool HasConditionIn(const SourceFile& file, Tokens body) {
  return !body.empty() && std::ranges::any_of(file.lines, [&](const SourceLine& line) {
    // The body's braces are the tokens around it.
    return (line.OpensCondition() || line.IsInclude()) && line.number > (body.data() - 1)->line &&
           line.number < (body.data() + body.size())->line;
  });
}

// A declared name follows its type, as in `void f`, `char* f` or `void a::f`.
bool IsDeclaredAt(Tokens code, std::size_t index) {
  while (index >= 2 && code[index - 1].text == "::" && code[index - 2].IsName()) index -= 2;
  if (index == 0) return false;
  const Token& before = code[index - 1];
  return before.text == "*" ||
         (before.IsName() && before.text != "return" && before.text != "else");
}

}  // namespace

const Definitions& UnitNames::definitions() {
  if (!definitions_) definitions_ = std::make_unique<Definitions>(code_);
  return *definitions_;
}

std::vector<const Definition*> UnitNames::Find(const QualifiedName& name, const NameScope& scope) {
  std::vector<const Definition*> found;
  if (scope.file != nullptr) found = scope.file->Find(name, scope.name);
  if (found.empty() && scope.file != &definitions()) found = definitions().Find(name, scope.name);
  if (!found.empty() || name.empty()) return found;
  const auto [places, is_new] = unexpanded_by_name_.try_emplace(name.back());
  for (const SourceFile* header : is_new ? sources_.FilesIncludedBy(unit_) : SourceFiles()) {
    if (header->lexed.text.find(name.back()) == std::string_view::npos) continue;
    headers_followed_.insert(header);
    for (const SourceFile* file :
         {header->gives_only_macros ? header : nullptr, sources_.ImplementationOf(*header)}) {
      if (file == nullptr) continue;
      places->second.push_back(&unexpanded_.try_emplace(file, *file).first->second.definitions);
    }
  }
  for (const Definitions* file : places->second) {
    for (const Definition* definition : file->Find(name, scope.name)) found.push_back(definition);
  }
  return found;
}

const FunctionBody& UnitNames::BodyOf(const Definition& function) {
  if (const auto known = bodies_.find(function.value.data()); known != bodies_.end())
    return known->second;
  for (const auto& [file, code] : unexpanded_) {
    if (&code.definitions == function.file && HasConditionIn(*file, function.value))
      throw Error("{}() has an #if or an #include in it, and is in another file", function.name);
  }
  return bodies_.try_emplace(function.value.data(), function).first->second;
}

std::vector<Tokens> UnitNames::UsesOf(std::string_view name) {
  if (positions_.empty()) {
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (code_[i].IsName()) positions_[code_[i].text].push_back(i);
    }
  }
  std::vector<Tokens> uses;
  for (std::size_t index : positions_[name]) {
    if (IsDeclaredAt(code_, index)) continue;
    while (index >= 2 && code_[index - 1].text == "::" && code_[index - 2].IsName()) index -= 2;
    uses.push_back(code_.subspan(index));
  }
  return uses;
}

}  // namespace opcompat
