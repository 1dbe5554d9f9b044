#include "extract/tensorflow/dtype_reader.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "registry/dtype.h"
#include "registry/dtype_table.h"

namespace opcompat {
namespace {

// The most parts that one expression may have, with its constants written out.
constexpr int kMaxDtypeTerms = 10'000;

// Returns the usual spelling of a built-in integer type whose words may come in any order.
std::optional<std::string> BuiltInInteger(Tokens type) {
  std::set<std::string_view> words;
  for (const Token& token : type) words.insert(token.text);
  words.erase("const");
  const bool is_unsigned = words.erase("unsigned") > 0, is_signed = words.erase("signed") > 0;
  const bool has_int = words.erase("int") > 0;
  if (words.size() > 1 || (words.empty() && !is_unsigned && !is_signed && !has_int))
    return std::nullopt;
  const std::string size(words.empty() ? "int" : *words.begin());
  if (size != "char" && size != "short" && size != "int" && size != "long") return std::nullopt;
  return (is_unsigned ? "unsigned" : is_signed && size == "char" ? "signed" : "") + size;
}

std::optional<pb::DataType> KnownCppType(Tokens type, const BuildDtypes& dtypes) {
  static const std::map<std::string, pb::DataType> kSpellings = [] {
    std::map<std::string, pb::DataType> spellings;
    for (const DtypeRow& row : kDtypeTable) {
      for (const std::string_view cpp_type : Split(row.cpp_types, ',')) {
        std::string without_blanks(cpp_type);
        std::erase(without_blanks, ' ');
        spellings.emplace(std::move(without_blanks), row.dtype);
      }
    }
    return spellings;
  }();
  // Handles spellings that contain the enum value, such as EnumToDataType<DT_FLOAT>::Type.
  for (const Token& token : type) {
    if (const std::optional<pb::DataType> dtype = DtypeFromName(token.text)) return dtype;
  }
  std::string name = BareCppType(type);
  if (const auto own = dtypes.fork_names.find(name); own != dtypes.fork_names.end())
    return own->second;
  if (const auto found = kSpellings.find(name); found != kSpellings.end()) return found->second;
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  return DtypeFromShortName(name);
}

// Whether `name(x)` or `name{x}` has the dtypes of `x`.
bool KeepsDtypes(std::string_view name) {
  static const std::set<std::string_view> kNames{
      "ToSet", "DataTypeSet", "DataTypeVector", "DataTypeSlice", "ArraySlice",
      "Span",  "vector",      "static_cast",    "DataType",      "TF_DataType"};
  return kNames.contains(name);
}

// Extracts `float` from `DataTypeToEnum<float>::v()`.
Tokens TraitArgument(Tokens value) {
  const auto trait = std::ranges::find(value, "DataTypeToEnum", &Token::text);
  const auto is_close = [](const Token& token) { return token.text == ">"; };
  const auto end = std::find_if(value.rbegin(), value.rend(), is_close).base();
  return end - trait > 3 ? Tokens(trait + 2, end - 1) : Tokens();
}

}  // namespace

std::string BareCppType(Tokens type) {
  // The typedefs of 64-bit Linux and of CUDA.
  static const std::map<std::string, std::string> kTypedefs{
      {"uchar", "uint8"},      {"u_char", "uint8"},   {"u_int8_t", "uint8"},
      {"ushort", "uint16"},    {"u_short", "uint16"}, {"u_int16_t", "uint16"},
      {"uint", "uint32"},      {"u_int", "uint32"},   {"u_int32_t", "uint32"},
      {"ulong", "uint64"},     {"u_long", "uint64"},  {"u_int64_t", "uint64"},
      {"size_t", "uint64"},    {"ssize_t", "int64"},  {"ptrdiff_t", "int64"},
      {"DenseIndex", "int64"}, {"schar", "int8"},     {"__half", "half"}};
  if (std::optional<std::string> integer = BuiltInInteger(type)) return *integer;
  std::string text;
  for (std::size_t i = 0; i < type.size(); ++i) {
    if (type[i].text != "::" && type[i].text != "const" && !IsAt(type, i + 1, "::"))
      text += type[i].text;
  }
  const auto found = kTypedefs.find(text);
  return found == kTypedefs.end() ? text : found->second;
}

pb::DataType DtypeReader::OfType(Tokens type) {
  Tokens meaning = HasUnknown(type) ? Tokens() : type;
  for (int hops = 0; hops < kMaxNesting && !meaning.empty(); ++hops) {
    if (const std::optional<pb::DataType> dtype = KnownCppType(meaning, dtypes_)) return *dtype;
    meaning = constants_.MeaningOf(meaning, Definition::Kind::kAlias);
  }
  throw Error("cannot tell which dtype {} is", Excerpt(type));
}

std::vector<pb::DataType> DtypeReader::OfValue(Tokens expression) {
  std::vector<pb::DataType> found;
  steps_ = 0;
  Collect(expression, 0, found);
  return found;
}

void DtypeReader::Collect(Tokens expression, int depth, std::vector<pb::DataType>& found) {
  if (depth > kMaxNesting || ++steps_ > kMaxDtypeTerms)
    throw Error("the list of dtypes has more than {} parts, or nests too deep", kMaxDtypeTerms);
  for (const char* separator : {"|", ","}) {
    // A comma may also stand between template arguments.
    if (*separator == ',' && expression.size() > 1 && expression[1].text == "<") continue;
    const std::vector<Tokens> parts = SplitAt(expression, separator);
    if (parts.size() == 1) continue;
    for (const Tokens part : parts) Collect(part, depth + 1, found);
    return;
  }
  if (const std::optional<Tokens> inner = Unwrapped(expression))
    return Collect(*inner, depth + 1, found);
  if (const auto cast = Enclosed(expression, 0);
      cast && !cast->empty() && KeepsDtypes(cast->back().text))
    return Collect(expression.subspan(After(expression, 0)), depth + 1, found);

  Tokens rest = expression;
  const QualifiedName name = TakeName(rest);
  const std::optional<Tokens> arguments = Unwrapped(rest);
  const bool is_bare = !name.empty() && (rest.empty() || (arguments && arguments->empty()));
  if (!name.empty() && arguments && KeepsDtypes(name.back())) {
    Collect(*arguments, depth + 1, found);
  } else if (is_bare && std::ranges::count(name, "DataTypeToEnum") > 0) {
    found.push_back(OfType(TraitArgument(expression)));
  } else if (is_bare) {
    CollectNamed(expression, name.back(), depth, found);
  } else {
    throw Error("cannot tell which dtypes {} stands for", Excerpt(expression));
  }
}

void DtypeReader::CollectNamed(Tokens expression, std::string_view name, int depth,
                               std::vector<pb::DataType>& found) {
  // The C API calls DT_FLOAT TF_FLOAT, and has an old name for complex64.
  const std::string enum_name = name == "TF_COMPLEX"      ? "DT_COMPLEX64"
                                : name.starts_with("TF_") ? "DT_" + std::string(name.substr(3))
                                                          : std::string(name);
  if (const std::optional<pb::DataType> dtype = DtypeFromName(enum_name))
    return found.push_back(*dtype);
  if (const Tokens value = constants_.MeaningOf(expression, Definition::Kind::kValue);
      !value.empty())
    return Collect(value, depth + 1, found);
  if (name.starts_with("DT_")) return found.push_back(DtypeOfEnumName(name));
  const auto type_class = dtypes_.classes.find(name.starts_with('k') ? name.substr(1) : name);
  if (type_class == dtypes_.classes.end())
    throw Error("cannot tell which dtypes {} stands for", Excerpt(expression));
  found.insert(found.end(), type_class->second.begin(), type_class->second.end());
}

}  // namespace opcompat
