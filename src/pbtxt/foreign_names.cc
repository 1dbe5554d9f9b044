#include "pbtxt/foreign_names.h"

#include <fmt/format.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/limits.h"
#include "pbtxt/stand_ins.h"
#include "pbtxt/syntax_errors.h"
#include "pbtxt/text_writer.h"
#include "proto/values.pb.h"

namespace opcompat {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::io::Tokenizer;
using MessageType = google::protobuf::Descriptor;
using Edit = TextWithoutForeignNames::Edit;

// Walks the tokens against the schema and collects an edit for each foreign name. Each Walk method
// returns false if the text is malformed.
class ForeignNameFinder {
 public:
  ForeignNameFinder(std::string_view text, std::string_view path)
      : text_(text),
        path_(path),
        stream_(text.data(), static_cast<int>(text.size())),
        tokens_(&stream_, &errors_),
        cursor_(text) {
    tokens_.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
    tokens_.set_allow_f_after_float(true);
    tokens_.Next();
  }

  std::vector<Edit> Find(const MessageType& type) && {
    const bool is_whole = WalkFields(&type, nullptr) && Is(Tokenizer::TYPE_END);
    // After a missing closing brace, the parent's fields look foreign. Drop the edits from the
    // first such field on, so that TextFormat reports the error at that field. That is much closer
    // to the mistake than the end of the file.
    if (!is_whole && first_misplaced_edit_) edits_.resize(*first_misplaced_edit_);
    return std::move(edits_);
  }

 private:
  bool Is(Tokenizer::TokenType type) { return tokens_.current().type == type; }
  bool Is(std::string_view symbol) { return tokens_.current().text == symbol; }
  bool Accept(std::string_view symbol) { return Is(symbol) && (Take(), true); }
  std::string Take() {
    tokens_.Next();
    return tokens_.previous().text;
  }
  std::size_t NextBegin() {
    return cursor_.AdvanceTo({tokens_.current().line, tokens_.current().column});
  }
  std::size_t LastEnd() {
    return cursor_.AdvanceTo({tokens_.previous().line, tokens_.previous().end_column});
  }

  // Inside a foreign field, `type` is null and the text of the fields is appended to `copy`.
  bool WalkFields(const MessageType* type, std::string* copy) {
    while (!Is(Tokenizer::TYPE_END) && !Is("}") && !Is(">")) {
      const bool is_bracketed = type == nullptr && Is("[");
      if (!(is_bracketed || Is(Tokenizer::TYPE_IDENTIFIER)) || errors_.position) return false;
      const std::size_t begin = NextBegin();
      std::string name = Take();
      // The content of an Any is named by its type URL in square brackets.
      while (is_bracketed && !name.ends_with(']') && !Is(Tokenizer::TYPE_END)) name += Take();
      const FieldDescriptor* field = type == nullptr ? nullptr : type->FindFieldByName(name);
      const bool is_foreign = type != nullptr && field == nullptr;
      if (!(is_foreign ? WrapForeignField(*type, name, begin) : WalkValues(name, field, copy))) {
        return false;
      }
      if (!Accept(",")) Accept(";");
    }
    return true;
  }

  bool WrapForeignField(const MessageType& type, const std::string& name, std::size_t begin) {
    if (type.FindFieldByName(kForeignFieldName) == nullptr) return false;
    const auto has_it = [&](const MessageType* outer) {
      return outer != nullptr && outer->FindFieldByName(name) != nullptr;
    };
    if (!first_misplaced_edit_ && std::ranges::any_of(enclosing_, has_it)) {
      first_misplaced_edit_ = edits_.size();
    }
    pb::ForeignField foreign;
    foreign.set_name(name);
    if (!WalkValues(name, nullptr, foreign.mutable_text()) || errors_.position) return false;
    edits_.push_back(
        {begin, LastEnd(), fmt::format("{} {{ {} }}", kForeignFieldName, OneLineText(foreign))});
    return true;
  }

  bool WalkValues(const std::string& name, const FieldDescriptor* field, std::string* copy) {
    const bool has_colon = Accept(":");
    const auto walk_one = [&] {
      if (Is("{") || Is("<")) return WalkMessage(name, field, copy);
      return has_colon && WalkScalar(name, field, copy);
    };
    if (!Accept("[")) return walk_one();
    if (Accept("]")) return true;
    do {
      if (!walk_one()) return false;
    } while (Accept(","));
    return Accept("]");
  }

  bool WalkMessage(const std::string& name, const FieldDescriptor* field, std::string* copy) {
    if (field != nullptr && field->message_type() == nullptr) return false;
    if (enclosing_.size() == kMaxNesting) {
      throw ErrorAt(path_, text_, NextBegin(),
                    fmt::format("nested deeper than the limit of {} levels", kMaxNesting));
    }
    const std::string_view closer = Take() == "{" ? "}" : ">";
    if (copy != nullptr) *copy += fmt::format("{}{} {{\n", indent_, name);
    enclosing_.push_back(field == nullptr ? nullptr : field->containing_type());
    if (copy != nullptr) indent_ += "  ";
    if (!WalkFields(field == nullptr ? nullptr : field->message_type(), copy)) return false;
    enclosing_.pop_back();
    if (copy != nullptr) {
      indent_.resize(indent_.size() - 2);
      *copy += indent_ + "}\n";
    }
    return Accept(closer);
  }

  bool WalkScalar(const std::string& name, const FieldDescriptor* field, std::string* copy) {
    if (field != nullptr && field->enum_type() != nullptr && Is(Tokenizer::TYPE_IDENTIFIER)) {
      const std::size_t begin = NextBegin();
      const std::string value = Take();
      if (IsForeignValue(*field->enum_type(), value)) {
        edits_.push_back({begin, LastEnd(), std::to_string(StandInFor(value))});
      }
      return true;
    }
    std::string value = Accept("-") ? "-" : "";
    if (Is(Tokenizer::TYPE_SYMBOL) || Is(Tokenizer::TYPE_END)) return false;
    const bool is_string = Is(Tokenizer::TYPE_STRING);
    value += Take();
    while (is_string && Is(Tokenizer::TYPE_STRING)) value += " " + Take();
    if (copy != nullptr) *copy += fmt::format("{}{}: {}\n", indent_, name, value);
    return true;
  }

  // An unknown value is assumed to come from a fork only if it has the enum's prefix, such as
  // "DT_". Any other unknown value is left to be reported as an error.
  static bool IsForeignValue(const google::protobuf::EnumDescriptor& type,
                             const std::string& value) {
    const std::string_view first = type.value(0)->name();
    return type.FindValueByName(value) == nullptr &&
           value.starts_with(first.substr(0, first.find('_') + 1));
  }

  std::string_view text_, path_;
  google::protobuf::io::ArrayInputStream stream_;
  FirstSyntaxError errors_;
  Tokenizer tokens_;
  OffsetCursor cursor_;
  std::vector<const MessageType*> enclosing_;
  std::string indent_;
  std::vector<Edit> edits_;
  std::optional<std::size_t> first_misplaced_edit_;
};

}  // namespace

TextWithoutForeignNames::TextWithoutForeignNames(std::string_view original, std::string_view path,
                                                 const MessageType& type)
    : edits_(ForeignNameFinder(original, path).Find(type)) {
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    text_.append(original.substr(copied, edit.begin - copied)).append(edit.replacement);
    copied = edit.end;
  }
  text_.append(original.substr(copied));
}

std::size_t TextWithoutForeignNames::OriginalOffset(std::size_t offset) const {
  for (const Edit& edit : edits_) {
    if (offset <= edit.begin) break;
    if (offset < edit.begin + edit.replacement.size()) return edit.begin;
    offset = offset - edit.replacement.size() + (edit.end - edit.begin);
  }
  return offset;
}

}  // namespace opcompat
