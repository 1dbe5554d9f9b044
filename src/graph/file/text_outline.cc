#include "graph/file/text_outline.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "base/limits.h"
#include "pbtxt/syntax_errors.h"

namespace opcompat {

TextOutline OutlineModelText(std::string_view text) {
  using google::protobuf::io::Tokenizer;
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  FirstSyntaxError error;
  Tokenizer tokens(&stream, &error);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  tokens.set_allow_f_after_float(true);

  TextOutline outline;
  // For each open message, the last field named in it.
  std::vector<std::string> path{""};
  while (tokens.Next() && !error.position && path.size() <= kMaxNesting) {
    const Tokenizer::Token& token = tokens.current();
    if (token.type == Tokenizer::TYPE_IDENTIFIER) {
      if (tokens.previous().type == Tokenizer::TYPE_START) outline.first_field = token.text;
      path.back() = token.text;
    } else if (token.text == "{" || token.text == "<") {
      const std::string_view parent = path.size() == 1 ? std::string_view() : path.rbegin()[1];
      if (path.back() == "node" && (parent.empty() || parent == "graph_def")) {
        outline.node_lines.push_back(token.line + 1);
      } else if (path.back() == "node_def" && parent == "function") {
        outline.body_node_lines.push_back(token.line + 1);
      }
      path.emplace_back();
    } else if ((token.text == "}" || token.text == ">") && path.size() > 1) {
      path.pop_back();
    }
  }
  return outline;
}

}  // namespace opcompat
