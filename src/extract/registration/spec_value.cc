#include "extract/registration/spec_value.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "extract/registration/spec_literals.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

// Reads `name: value` fields into a message. Each method returns false for text that TensorFlow
// would refuse.
class SpecValueParser {
 public:
  using Message = google::protobuf::Message;
  using Field = google::protobuf::FieldDescriptor;
  using Reflection = google::protobuf::Reflection;

  SpecValueParser(std::string_view text, const BuildDtypes& dtypes)
      : rest_(text), dtypes_(dtypes) {}

  // `closer` is "" for the outermost message.
  bool Fields(Message& message, std::string_view closer, int depth) {
    std::set<const void*> seen;
    while (depth < kMaxNesting) {
      SkipBlanks();
      if (closer.empty() ? rest_.empty() : Take(closer)) {
        // An entry of a map needs both its key and its value.
        return !message.GetDescriptor()->options().map_entry() || seen.size() == 2;
      }
      const std::string name(TakeWord("_"));
      if (name.empty()) return false;
      SkipBlanks();
      const bool has_colon = Take(":");
      const Field* field = message.GetDescriptor()->FindFieldByName(name);
      // TensorFlow passes over a word that is not the name of a field.
      if (field == nullptr || name.starts_with("opcompat_")) continue;
      const void* slot = field->containing_oneof();
      if (!field->is_repeated() && !seen.insert(slot != nullptr ? slot : field).second)
        return false;
      if (!has_colon && field->cpp_type() != Field::CPPTYPE_MESSAGE) return false;
      const bool is_list = field->is_repeated() && Take("[");
      do {
        if (!Value(message, field, depth)) return false;
      } while (is_list && Take(","));
      if (is_list && !Take("]")) return false;
    }
    return false;
  }

 private:
  void SkipBlanks() {
    while (!rest_.empty() && (rest_[0] == '#' || kSpecBlanks.find(rest_[0]) != kSpecBlanks.npos))
      rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
  }

  bool Take(std::string_view literal) {
    if (!rest_.starts_with(literal)) return false;
    rest_.remove_prefix(literal.size());
    SkipBlanks();
    return true;
  }

  // Consumes letters, digits and the characters of `others`.
  std::string_view TakeWord(std::string_view others) {
    const auto end = std::ranges::find_if(rest_, [&](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) == 0 && others.find(c) == others.npos;
    });
    const std::string_view word(rest_.begin(), end);
    rest_.remove_prefix(word.size());
    return word;
  }

  template <typename Number>
  std::optional<Number> TakeNumber() {
    const std::string_view word = TakeWord(".+-");
    SkipBlanks();
    // One leading zero is allowed, and does not make the number octal.
    if (std::ranges::count(word.substr(0, word.find_first_not_of("0-")), '0') > 1)
      return std::nullopt;
    return ParseSpecNumber<Number>(word);
  }

  std::optional<bool> TakeBool() {
    const std::string_view word = TakeWord("");
    SkipBlanks();
    if (word == "true" || word == "True" || word == "1") return true;
    if (word == "false" || word == "False" || word == "0") return false;
    return std::nullopt;
  }

  // TensorFlow skips no blanks after a dtype, so it refuses `[DT_FLOAT ]`.
  std::optional<int> TakeDtype() {
    const std::string_view word = TakeWord("-_");
    if (const std::optional<pb::DataType> dtype = DtypeFromName(word)) return *dtype;
    for (const auto& [name, dtype] : dtypes_.fork_names) {
      if (DtypeName(dtype) == word) return dtype;
    }
    return ParseSpecNumber<std::int32_t>(word);
  }

  std::optional<std::string> TakeString() {
    std::optional<std::string> text = TakeSpecString(rest_);
    SkipBlanks();
    return text;
  }

  bool Nested(Message& message, const Field* field, int depth) {
    const std::string_view closer = rest_.starts_with('{') ? "}" : ">";
    if (!Take("{") && !Take("<")) return false;
    const Reflection& fields = *message.GetReflection();
    Message& inner = field->is_repeated() ? *fields.AddMessage(&message, field)
                                          : *fields.MutableMessage(&message, field);
    return Fields(inner, closer, depth + 1);
  }

  bool Value(Message& message, const Field* field, int depth) {
    using R = Reflection;
    const auto store = [&]<typename T>(std::optional<T> value,
                                       void (R::*set)(Message*, const Field*, T) const,
                                       void (R::*add)(Message*, const Field*, T) const) {
      if (value)
        (message.GetReflection()->*(field->is_repeated() ? add : set))(&message, field, *value);
      return value.has_value();
    };
    switch (field->cpp_type()) {
      case Field::CPPTYPE_INT32:
        return store(TakeNumber<std::int32_t>(), &R::SetInt32, &R::AddInt32);
      case Field::CPPTYPE_INT64:
        return store(TakeNumber<std::int64_t>(), &R::SetInt64, &R::AddInt64);
      case Field::CPPTYPE_UINT32:
        return store(TakeNumber<std::uint32_t>(), &R::SetUInt32, &R::AddUInt32);
      case Field::CPPTYPE_UINT64:
        return store(TakeNumber<std::uint64_t>(), &R::SetUInt64, &R::AddUInt64);
      case Field::CPPTYPE_FLOAT:
        return store(TakeNumber<float>(), &R::SetFloat, &R::AddFloat);
      case Field::CPPTYPE_DOUBLE:
        return store(TakeNumber<double>(), &R::SetDouble, &R::AddDouble);
      case Field::CPPTYPE_BOOL:
        return store(TakeBool(), &R::SetBool, &R::AddBool);
      case Field::CPPTYPE_ENUM:
        return store(TakeDtype(), &R::SetEnumValue, &R::AddEnumValue);
      case Field::CPPTYPE_STRING:
        return store.operator()<std::string>(TakeString(), &R::SetString, &R::AddString);
      default:
        return Nested(message, field, depth);
    }
  }

  std::string_view rest_;
  const BuildDtypes& dtypes_;
};

}  // namespace

pb::AttrValue ParseSpecValue(std::string_view text, std::string_view element_type, bool is_list,
                             const BuildDtypes& dtypes) {
  static const std::set<std::string_view> kNamedByInitial{"string", "int", "float", "bool"};
  const std::string_view field =
      kNamedByInitial.contains(element_type) ? element_type.substr(0, 1) : element_type;
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(kSpecBlanks) + 1);
  const bool has_brackets = trimmed.starts_with('[') && trimmed.ends_with(']');
  pb::AttrValue value;
  if (is_list && has_brackets && trimmed.find_first_not_of(kSpecBlanks, 1) + 1 == trimmed.size()) {
    value.mutable_list();
    return value;
  }
  const std::string message =
      is_list ? fmt::format("list {{ {}: {} }}", field, text) : fmt::format("{}: {}", field, text);
  if ((is_list && !has_brackets) || !SpecValueParser(message, dtypes).Fields(value, "", 0)) {
    throw Error("'{}' is not {} {}", Abbreviate(text, 40),
                is_list ? "a list of values of type" : "a value of type", element_type);
  }
  return value;
}

}  // namespace opcompat
