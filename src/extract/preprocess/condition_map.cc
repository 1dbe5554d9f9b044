#include "extract/preprocess/condition_map.h"

#include <algorithm>

#include "extract/evaluate/statements.h"
#include "extract/registration/op_reader.h"

namespace opcompat {
namespace {

// Returns the op name if `call` has it as a single literal, as in REGISTER_OP("X") or Name("X").
// Otherwise returns "".
std::string OpNamedIn(Tokens call) {
  for (std::size_t i = 0; i + 3 < call.size(); ++i) {
    const bool takes_name =
        call[i].text == "Name" || IsBuilderMacro(call[i].text) || call[i].text == kNewOpBuilder;
    if (takes_name && call[i + 2].IsString() && call[i + 3].text == ")")
      return StringValue(call[i + 2]);
  }
  return "";
}

}  // namespace

ConditionMap::ConditionMap(const SourceFiles& files, const RegisteringNames& names)
    : names_(names) {
  std::vector<std::vector<int>> conditions;
  for (const SourceFile* file : files) conditions.push_back(ScanDirectives(*file));
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (files[index]->gives_only_macros) continue;
    const std::vector<Token> code = files[index]->Code();
    ScanConstants(*files[index], code, conditions[index]);
    ScanHelpers(*files[index], code, conditions[index]);
    const bool may_use_registry = names.kind() == Registration::kOp && Mentions(code, "OpRegistry");
    for (std::size_t i = 0; i < code.size();) {
      if (code[i].IsName() && (names_.Contains(code[i].text) || names_.IsFunction(code[i].text) ||
                               (may_use_registry && IsRegisterCallAt(code, i)))) {
        deciding_files_.insert(files[index]);
        i = ScanRegistration(code, conditions[index], i);
      } else {
        ++i;
      }
    }
  }
  do {
    FollowUses();
    FollowIncludes();
  } while (!unfollowed_.empty());
}

std::vector<int> ConditionMap::ScanDirectives(const SourceFile& file) {
  std::vector<int> of_tokens, outside;
  int current = -1;
  auto macro = file.macros.begin();
  for (const SourceLine& line : file.lines) {
    if (line.IsCode()) {
      if (!file.gives_only_macros) of_tokens.insert(of_tokens.end(), line.tokens.size(), current);
    } else if (line.OpensCondition() || line.ContinuesCondition()) {
      if (line.OpensCondition()) outside.push_back(current);
      conditions_.push_back({.parent = current, .test = line.tokens});
      current = static_cast<int>(conditions_.size()) - 1;
      by_place_[{file.number, line.number}] = current;
    } else if (line.directive == "endif" && !outside.empty()) {
      current = outside.back();
      outside.pop_back();
    } else if (line.IsInclude()) {
      includers_.insert({file.Header(line.tokens), {&file, current}});
    } else if (macro != file.macros.end() && macro->line == line.number) {
      sources_.insert({macro->name, {macro->uses, &file, current}});
      ++macro;
    } else if (line.directive == "undef" && !line.tokens.empty() &&
               !names_.Contains(line.tokens[0].text)) {
      sources_.insert({line.tokens[0].text, {{}, &file, current}});
    }
  }
  return of_tokens;
}

// Records string constants of the forms `name = ...;`, `name[] = ...;` and `name() { return ...;`.
// Each token of the value is recorded separately, since an #if can appear in the middle of it.
void ConditionMap::ScanConstants(const SourceFile& file, Tokens code,
                                 const std::vector<int>& conditions) {
  for (std::size_t i = 0; i + 1 < code.size(); ++i) {
    if (!code[i].IsName()) continue;
    const std::size_t next =
        code[i + 1].text == "[" || code[i + 1].text == "(" ? After(code, i + 1) : i + 1;
    const bool is_function =
        IsAt(code, i + 2, ")") && IsAt(code, next, "{") && IsAt(code, next + 1, "return");
    const bool is_braced =
        IsAt(code, next, "{") && next + 1 < code.size() && code[next + 1].IsString();
    if (!IsAt(code, next, "=") && !is_function && !is_braced) continue;
    std::size_t end = next;
    while (end < code.size() && code[end].text != ";") ++end;
    if (std::ranges::any_of(code.subspan(next, end - next), &Token::IsString)) {
      for (std::size_t part = next; part < end; ++part) {
        sources_.insert({code[i].text, {{code[part].text}, &file, conditions[part]}});
      }
    }
    i = end;
  }
}

// Records the functions that take a builder of the C API or return a string, token by token.
void ConditionMap::ScanHelpers(const SourceFile& file, Tokens code,
                               const std::vector<int>& conditions) {
  for (std::size_t i = 1; i + 1 < code.size(); ++i) {
    const std::optional<Tokens> parameters =
        code[i].IsName() ? Enclosed(code, i + 1) : std::nullopt;
    if (!parameters || !Enclosed(code, After(code, i + 1), "{")) continue;
    const Tokens type = code.first(i).last(std::min<std::size_t>(i, 2));
    if (!Mentions(*parameters, "TF_OpDefinitionBuilder") &&
        !Mentions(*parameters, "TF_KernelBuilder") && !Mentions(type, "char") &&
        !Mentions(type, "string") && !Mentions(type, "string_view")) {
      continue;
    }
    const std::size_t end = After(code, After(code, i + 1));
    for (std::size_t part = i; part < end; ++part)
      sources_.insert({code[i].text, {{code[part].text}, &file, conditions[part]}});
    i = end - 1;
  }
}

std::size_t ConditionMap::ScanRegistration(Tokens code, const std::vector<int>& conditions,
                                           std::size_t start) {
  const std::size_t head_end = IsAt(code, start + 1, "(") ? After(code, start + 1) : start + 1;
  const std::string op = OpNamedIn(code.subspan(start, head_end - start));
  std::size_t at = start;
  const auto take_until = [&](std::size_t end) {
    for (; at < end; ++at) {
      Mark(conditions[at], op);
      if (code[at].IsName()) Use(code[at].text, op);
    }
  };
  // Skip the kernel class, which follows the builder argument and does not affect the KernelDef.
  if (IsBuilderMacro(code[start].text) && head_end > start + 3) {
    take_until(start + 2 + SplitAt(*Enclosed(code, start + 1), ",")[0].size());
    at = head_end;
  }
  take_until(head_end);
  if (code[start].text == kNewOpBuilder || code[start].text == kNewKernelBuilder) {
    const auto is_end = [&](const Token& token) {
      return token.text.starts_with("TF_Register") || token.text == code[start].text;
    };
    take_until(std::ranges::find_if(code.subspan(at), is_end) - code.begin());
  }
  while (at < code.size() && !names_.Contains(code[at].text)) {
    const bool is_call = code[at].text == "." && at + 1 < code.size();
    if (!is_call && !(code[at].IsName() && sources_.contains(code[at].text))) break;
    const std::size_t name = is_call ? at + 1 : at;
    const std::size_t end = IsAt(code, name + 1, "(") ? After(code, name + 1) : name + 1;
    if (IsInferenceCall(code[name].text) || code[name].text == "Doc") at = end;
    take_until(end);
  }
  return at;
}

void ConditionMap::FollowUses() {
  while (!unfollowed_.empty()) {
    const std::pair<std::string_view, std::string> name = std::move(unfollowed_.back());
    unfollowed_.pop_back();
    const auto [first, last] = sources_.equal_range(name.first);
    for (auto source = first; source != last; ++source) {
      Mark(source->second.condition, name.second);
      if (!source->second.file->gives_only_macros) deciding_files_.insert(source->second.file);
      for (const std::string_view use : source->second.uses) Use(use, name.second);
    }
  }
}

void ConditionMap::FollowIncludes() {
  SourceFiles queue(deciding_files_.begin(), deciding_files_.end());
  while (!queue.empty()) {
    const auto [first, last] = includers_.equal_range(queue.back());
    queue.pop_back();
    for (auto edge = first; edge != last; ++edge) {
      const auto [includer, condition] = edge->second;
      Mark(condition, "");
      if (deciding_files_.insert(includer).second) queue.push_back(includer);
    }
  }
}

void ConditionMap::Use(std::string_view name, const std::string& op) {
  if (used_.insert(name).second) unfollowed_.emplace_back(name, op);
}

void ConditionMap::Mark(int condition, const std::string& op) {
  // This many ops are enough for a report, and the cap keeps the time linear for deeply nested
  // conditions.
  constexpr std::size_t kMaxOps = 200;
  while (condition >= 0 && conditions_[condition].ops.size() < kMaxOps &&
         conditions_[condition].ops.insert(op).second) {
    if (conditions_[condition].ops.size() == 1) {
      for (const Token& token : conditions_[condition].test) Use(token.text, op);
    }
    condition = conditions_[condition].parent;
  }
}

std::set<std::string> ConditionMap::OpsUnder(int file, int line) const {
  const auto found = by_place_.find({file, line});
  return found == by_place_.end() ? std::set<std::string>() : conditions_[found->second].ops;
}

}  // namespace opcompat
