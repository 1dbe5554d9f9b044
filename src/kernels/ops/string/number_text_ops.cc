#include <fmt/format.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"

// The ops that write numbers as decimal text, and that read them.
namespace opcompat::kernels {
namespace {

// A width or a precision, which is 0 if it is not set.
int CountOfDigits(const OpNode& node, std::string_view attr) {
  return static_cast<int>(NumElements({std::max<Int>(node.Int(attr), 0)}));
}

// `format` is one for printf, without its flags and width.
template <typename... Values>
std::string PrintedNumber(const OpNode& node, const std::string& format, Values... values) {
  const std::string whole = (Choice(node, "fill", {"", " ", "0"}) == "0" ? "%0*" : "%*") + format;
  const int width = CountOfDigits(node, "width");
  std::string text(std::snprintf(nullptr, 0, whole.c_str(), width, values...), '\0');
  std::snprintf(text.data(), text.size() + 1, whole.c_str(), width, values...);
  return text;
}

std::string PrintedFloat(const OpNode& node, double value) {
  const bool scientific = node.Bool("scientific"), shortest = node.Bool("shortest");
  if (scientific && shortest) throw InvalidInput("scientific and shortest exclude each other");
  const int precision = node.Int("precision") < 0 ? 6 : CountOfDigits(node, "precision");
  return PrintedNumber(node, scientific ? ".*e" : (shortest ? ".*g" : ".*f"), precision, value);
}

Tensors RunAsString(const KernelContext& context) {
  const Tensor& input = context.inputs[0];
  const OpNode& node = context.node;
  if (node.String("fill").size() > 1) throw InvalidInput("fill must be at most one character");
  if (input.dtype == pb::DT_STRING) {
    const int width = CountOfDigits(node, "width");
    return {ChangeEachText(input, [&](std::string text) {
      return text.insert(0, std::max<Int>(width - std::ssize(text), 0), ' ');
    })};
  }
  const DtypeKind kind = KindOf(input.dtype);
  const auto print = [&](WideComplex value) -> std::string {
    if (kind == DtypeKind::kBool) return value.real() != 0 ? "true" : "false";
    if (IsPlainInteger(input.dtype)) return PrintedNumber(node, ".0Lf", value.real());
    std::string real = PrintedFloat(node, static_cast<double>(value.real()));
    if (kind != DtypeKind::kComplex) return real;
    return fmt::format("({},{})", real, PrintedFloat(node, static_cast<double>(value.imag())));
  };
  Tensor texts = Tensor::Zeros(pb::DT_STRING, input.shape);
  const Array<WideComplex> values = Load<WideComplex>(input);
  std::transform(values.data(), values.data() + values.size(), texts.strings.begin(), print);
  return {texts};
}

Wide ParsedNumber(const std::string& text, pb::DataType dtype) {
  char* end = nullptr;
  Wide value = 0;
  bool fits = true;
  if (const std::optional<IntegerFormat> format = IntegerFormatOf(dtype)) {
    errno = 0;
    const bool is_negative = text.find('-') != std::string::npos;
    value = is_negative ? static_cast<Wide>(std::strtoll(text.c_str(), &end, 10))
                        : static_cast<Wide>(std::strtoull(text.c_str(), &end, 10));
    fits = errno == 0 && value >= static_cast<Wide>(LowestOf(*format)) &&
           value <= static_cast<Wide>(HighestOf(*format));
  } else {
    value =
        dtype == pb::DT_FLOAT ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  }
  const std::size_t used = end - text.c_str();
  if (!fits || used == 0 || text.find_first_not_of(kAsciiWhitespace, used) != std::string::npos) {
    throw InvalidInput("'{}' is not a number of the output's dtype", Printable(text));
  }
  return value;
}

Tensors RunStringToNumber(const KernelContext& context) {
  const std::vector<std::string>& texts = context.inputs[0].strings;
  Array<Wide> values(std::ssize(texts));
  for (Int i = 0; i < values.size(); ++i) values[i] = ParsedNumber(texts[i], context.dtype());
  return {Store(values, context.dtype(), context.shape())};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

constexpr std::int64_t kMostDigits = 1000;

// Pads on the left to the op's width. Zeros go after the sign, and only before digits.
std::string PaddedToWidth(const Call& call, std::string text, bool has_digits) {
  const bool with_zeros = has_digits && call.node.String("fill") == "0";
  while (std::ssize(text) < call.node.Int("width")) {
    text.insert(text.begin() + (with_zeros && text[0] == '-' ? 1 : 0), with_zeros ? '0' : ' ');
  }
  return text;
}

// The standard library converts doubles by Ryu, which shares nothing with printf.
std::string FloatAsText(const Call& call, Real value) {
  const bool scientific = call.node.Bool("scientific"), shortest = call.node.Bool("shortest");
  if (scientific && shortest) throw UnspecifiedCall("two notations");
  std::chars_format format = scientific ? std::chars_format::scientific : std::chars_format::fixed;
  if (shortest) format = std::chars_format::general;
  const auto precision = static_cast<int>(call.node.Int("precision"));
  std::array<char, 2 * kMostDigits> buffer{};
  const auto written =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), static_cast<double>(value),
                    format, precision < 0 ? 6 : precision);
  return PaddedToWidth(call, {buffer.data(), written.ptr}, std::isfinite(value));
}

std::string IntegerAsText(Real value) {
  std::string text;
  for (Integer rest = IntegerOf(std::abs(value)); rest > 0 || text.empty(); rest /= 10) {
    text.push_back(static_cast<char>('0' + rest % 10));
  }
  if (value < 0) text.push_back('-');
  return {text.rbegin(), text.rend()};
}

Element ElementAsText(const Call& call, const Element& element) {
  const pb::DataType dtype = call[0].dtype;
  const Real real = element.real();
  if (IsComplex(dtype)) {
    return TextElement(
        fmt::format("({},{})", FloatAsText(call, real), FloatAsText(call, element.value.imag())));
  }
  if (FloatFormatOf(dtype) != nullptr) {
    if (!std::isnan(real)) return TextElement(FloatAsText(call, real));
    return Either(TextElement(FloatAsText(call, kNan)), TextElement(FloatAsText(call, -kNan)));
  }
  if (call.node.Int("precision") >= 0 || call.node.Bool("scientific") ||
      call.node.Bool("shortest")) {
    throw UnspecifiedCall("these attrs are for floats");
  }
  if (IsPlainInteger(dtype)) return TextElement(PaddedToWidth(call, IntegerAsText(real), true));
  // The docs promise padding only for numbers.
  const std::string text = dtype == pb::DT_STRING ? element.text : (real != 0 ? "true" : "false");
  return Either(TextElement(text), TextElement(PaddedToWidth(call, text, false)));
}

Array AsString(const Call& call) {
  const std::string fill = call.node.String("fill");
  Require(fill.size() <= 1, "the fill is longer than one character");
  if (fill.find_first_not_of(" 0") != std::string::npos ||
      std::max(call.node.Int("width"), call.node.Int("precision")) > kMostDigits) {
    throw UnspecifiedCall("an unusual fill, or too many digits");
  }
  return Build(pb::DT_STRING, call[0].shape,
               [&](const Index& index) { return ElementAsText(call, call[0].At(index)); });
}

// Removes a sign from `text`, if it has one.
Real TakeSign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative ? -1 : 1;
}

// Removes the digits that `text` starts with, appends them to `number`, and counts them.
int TakeDigits(std::string_view& text, Real& number) {
  int count = 0;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1), ++count) {
    number = 10 * number + static_cast<Real>(text[0] - '0');
  }
  return count;
}

// `text` has no sign, and is in small letters.
Element FloatOfText(std::string_view text, const FloatFormat& format) {
  if (text == "nan") return Exactly(kNan);
  if (text == "inf" || text == "infinity") return Exactly(kInfinity);
  if (text.starts_with("0x") || text.starts_with("nan")) throw UnspecifiedCall("a notation of C's");
  Real digits = 0, exponent = 0;
  const int whole = TakeDigits(text, digits);
  if (text.starts_with('.')) text.remove_prefix(1);
  const int fraction = TakeDigits(text, digits);
  if (text.starts_with('e')) {
    text.remove_prefix(1);
    const Real sign = TakeSign(text);
    Require(TakeDigits(text, exponent) > 0, "the exponent has no digits");
    exponent *= sign;
  }
  Require(whole + fraction > 0 && text.empty(), "the text is no number");
  exponent -= static_cast<Real>(fraction);
  const Real scale = std::pow(10.0L, std::abs(exponent));
  const Real value = exponent < 0 || digits == 0 ? digits / scale : digits * scale;
  // With exact operands, the one rounding above cannot take the value past a tie of the format.
  const bool is_exact = digits < 0x1p64L && std::abs(exponent) <= 27;
  return {value, Bound::kCorrectlyRounded, is_exact ? 0 : 0.51L,
          format.Ulp(value) / format.epsilon()};
}

Array StringToNumber(const Call& call) {
  const pb::DataType dtype = call.node.Type("out_type");
  return ForEachText(call[0], dtype, [&](const std::string& given) {
    const std::string lowered = Lowercase(given);
    std::string_view text = WithoutOuterWhitespace(lowered);
    const Real sign = TakeSign(text);
    if (const FloatFormat* format = FloatFormatOf(dtype)) {
      Element number = FloatOfText(text, *format);
      number.value = sign * number.real();
      return number;
    }
    Real size = 0;
    Require(TakeDigits(text, size) > 0 && text.empty(), "the text is no integer");
    Require(IntegerRangeOf(dtype).Holds(sign * size), "the integer is out of range");
    return Exactly(sign * size);
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void AsStringCases(CaseSet& cases) {
  const auto add = [&](const Attrs& attrs) {
    cases.Add({Data({2, 5})}, attrs);
    cases.Add({Data({19}, Fill::kWide)}, attrs);
    if (cases.dtype() != pb::DT_STRING) cases.Add({VectorOf(EdgeValues(cases.dtype()))}, attrs);
  };
  add({});
  for (const char* fill : {"", " ", "0"}) {
    for (const int width : {-1, 2, 12}) add({{"width", width}, {"fill", fill}});
  }
  cases.Add({Data({})});
  cases.Add({Data({0})});
  cases.Add({Data({2})}, {{"width", 4}, {"fill", "00"}});
  if (judge::FloatFormatOf(cases.dtype()) == nullptr) return;
  for (const int precision : {-1, 0, 2, 20}) {
    add({{"precision", precision}, {"width", 7}});
    add({{"precision", precision}, {"scientific", true}});
    add({{"precision", precision}, {"shortest", true}});
  }
}

void AddFloatTexts(CaseSet& cases, const judge::FloatFormat& format) {
  cases.Add({TextVector({"0.1", "-2.5e3", "1E-2", ".5", "5.", "1e+2", "inf", "-Infinity", "NaN",
                         "1e400", "-1e400", "1e-400", "3.14159265358979323846264338327950288"})});
  std::vector<std::string> texts;
  for (const judge::Number edge : EdgeValues(cases.node().Type("out_type"))) {
    texts.push_back(fmt::format("{:.17g}", static_cast<double>(edge.real())));
  }
  for (int n = 0; n < 19; ++n) {
    const std::int64_t digits = cases.random().Whole(1, 999'999'999'999);
    texts.push_back(fmt::format("{}e{}", digits, cases.random().Whole(-40, 20)));
  }
  // Just beside a tie, where rounding first to a wider format goes wrong.
  const auto even = static_cast<std::int64_t>(2 / format.epsilon());
  const std::size_t places = 18 - std::to_string(even).size();
  texts.push_back(fmt::format("{}.{:0>{}}", even + 1, "1", places));
  texts.push_back(fmt::format("{}.{:9>{}}", even + 2, "9", places));
  cases.Add({TextVector(texts)});
  for (const char* text : {"1e", ".", "1.2.3"}) cases.Add({TextScalar(text)});
}

void StringToNumberCases(CaseSet& cases) {
  cases.Add({Strings({2, 3}, {"5", "0", "120", "007", "+3", " 42 "})});
  cases.Add({Data({0})});
  for (const char* text : {"-7", "", " ", "-", "seven", "1x", "1 2", "--1", "1.5"}) {
    cases.Add({TextScalar(text)});
  }
  const pb::DataType dtype = cases.node().Type("out_type");
  if (const judge::FloatFormat* format = judge::FloatFormatOf(dtype)) {
    return AddFloatTexts(cases, *format);
  }
  const judge::IntegerRange range = judge::IntegerRangeOf(dtype);
  for (const judge::Real value : {range.lowest, range.highest, range.lowest - 1, range.highest + 1,
                                  4 * (range.highest + 1)}) {
    cases.Add({TextScalar(judge::IntegerAsText(value))});
  }
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs NumberTextOps() {
  constexpr Domain kPrintable{kNumbers | kBools | kStrings, kCompact | kHandles, "values"};
  return {
      {"AsString", Takes(kData).Gives(kText), kPrintable, ShapeOfFirstInput, RunAsString,
       inputs::AsStringCases, Judged(judge::AsString)},
      {"StringToNumber", Takes(kText).Gives(kData), kRealArithmetic, ShapeOfFirstInput,
       RunStringToNumber, inputs::StringToNumberCases, Judged(judge::StringToNumber)},
  };
}

}  // namespace opcompat::kernels
