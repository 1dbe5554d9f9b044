#include "extract/registration/op_doc.h"

#include <span>
#include <unordered_map>

#include "extract/registration/spec_scanner.h"

namespace opcompat {
namespace {

std::string JoinDocLines(std::vector<std::string_view> lines) {
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return Join({lines.begin(), lines.end()}, "\n");
}

// Joins the lines, removing the common indentation of all but the first.
std::string DocParagraph(std::vector<std::string_view> lines) {
  std::size_t indent = std::string_view::npos;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    indent = std::min(indent, lines[i].find_first_not_of(' '));
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    lines[i].remove_prefix(std::min(indent, lines[i].size()));
  }
  return JoinDocLines(std::move(lines));
}

}  // namespace

std::vector<std::string> ApplyDoc(std::string_view text, pb::OpDef& op) {
  // The first paragraph is the op's description. Each later one starts with `name:`.
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> paragraphs(1);
  for (std::string_view line : Split(text, '\n')) {
    line = line.substr(0, line.find_last_not_of(kSpecBlanks) + 1);
    SpecScanner scanner(line);
    if (op.summary().empty()) {
      op.set_summary(std::string(line));
    } else if (const std::string_view name = scanner.TakeLabel(); !name.empty()) {
      paragraphs.push_back({name, {scanner.rest()}});
    } else if (!line.empty() || !paragraphs.back().second.empty()) {
      paragraphs.back().second.push_back(line);
    }
  }
  op.set_description(JoinDocLines(paragraphs[0].second));

  std::unordered_map<std::string_view, std::string*> descriptions;
  const auto offer = [&](auto& parts) {
    for (auto& part : parts) descriptions.emplace(part.name(), part.mutable_description());
  };
  offer(*op.mutable_input_arg());
  offer(*op.mutable_output_arg());
  offer(*op.mutable_attr());
  std::vector<std::string> unknown_names;
  for (const auto& [name, lines] : std::span(paragraphs).subspan(1)) {
    if (const auto found = descriptions.find(name); found != descriptions.end()) {
      *found->second = DocParagraph(lines);
    } else {
      unknown_names.emplace_back(name);
    }
  }
  return unknown_names;
}

}  // namespace opcompat
