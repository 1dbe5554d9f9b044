#include "kernels/ops/string/unicode.h"

#include <bit>

namespace opcompat::kernels {
namespace {

constexpr std::int64_t kHighSurrogates = 0xd800, kLowSurrogates = 0xdc00, kSurrogatesEnd = 0xe000;
constexpr std::int64_t kSecondPlane = 0x10000, kCodePointsEnd = 0x110000;

void AppendCodeUnit(std::string& text, std::int64_t unit, int bytes) {
  while (bytes-- > 0) text.push_back(static_cast<char>(unit >> (8 * bytes)));
}

// Gives -1 if the text ends inside the unit.
std::int64_t TakeCodeUnit(std::string_view& text, std::size_t bytes) {
  const std::string_view taken = text.substr(0, bytes);
  text.remove_prefix(taken.size());
  std::int64_t unit = 0;
  for (const char byte : taken) unit = unit << 8 | static_cast<unsigned char>(byte);
  return taken.size() == bytes ? unit : -1;
}

// Takes the next unit only if it is in [low, high).
std::optional<std::int64_t> TakeUnitIn(std::string_view& text, std::size_t bytes, std::int64_t low,
                                       std::int64_t high) {
  std::string_view rest = text;
  const std::int64_t unit = TakeCodeUnit(rest, bytes);
  if (unit < low || unit >= high) return std::nullopt;
  text = rest;
  return unit;
}

std::optional<std::int64_t> TakeUtf8(std::string_view& text) {
  const std::int64_t lead = TakeCodeUnit(text, 1);
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return std::nullopt;
  const int length = std::countl_one(static_cast<std::uint8_t>(lead));
  // The range of the second byte rules out overlong forms, surrogates and numbers past the end.
  std::int64_t low = lead == 0xe0 ? 0xa0 : (lead == 0xf0 ? 0x90 : 0x80);
  std::int64_t high = lead == 0xed ? 0xa0 : (lead == 0xf4 ? 0x90 : 0xc0);
  std::int64_t code = lead & (0x7f >> length);
  for (int n = 1; n < length; ++n, low = 0x80, high = 0xc0) {
    const std::optional<std::int64_t> byte = TakeUnitIn(text, 1, low, high);
    if (!byte) return std::nullopt;
    code = code << 6 | (*byte & 0x3f);
  }
  return code;
}

}  // namespace

bool IsUnicodeScalar(std::int64_t code) {
  return (code >= 0 && code < kHighSurrogates) || (code >= kSurrogatesEnd && code < kCodePointsEnd);
}

void AppendCodePoint(std::string& text, std::int64_t code, UnicodeForm form) {
  if (form == UnicodeForm::kUtf32) return AppendCodeUnit(text, code, 4);
  if (form == UnicodeForm::kUtf16) {
    if (code < kSecondPlane) return AppendCodeUnit(text, code, 2);
    AppendCodeUnit(text, kHighSurrogates + ((code - kSecondPlane) >> 10), 2);
    return AppendCodeUnit(text, kLowSurrogates + (code & 0x3ff), 2);
  }
  if (code < 0x80) return AppendCodeUnit(text, code, 1);
  int trailing = code < 0x800 ? 1 : (code < kSecondPlane ? 2 : 3);
  AppendCodeUnit(text, (0xff80 >> trailing) | (code >> (6 * trailing)), 1);
  while (trailing-- > 0) AppendCodeUnit(text, 0x80 | ((code >> (6 * trailing)) & 0x3f), 1);
}

std::optional<std::int64_t> TakeCodePoint(std::string_view& text, UnicodeForm form) {
  if (form == UnicodeForm::kUtf8) return TakeUtf8(text);
  const std::int64_t unit = TakeCodeUnit(text, form == UnicodeForm::kUtf16 ? 2 : 4);
  if (IsUnicodeScalar(unit)) return unit;
  if (form == UnicodeForm::kUtf32 || unit < 0 || unit >= kLowSurrogates) return std::nullopt;
  const std::optional<std::int64_t> low = TakeUnitIn(text, 2, kLowSurrogates, kSurrogatesEnd);
  if (!low) return std::nullopt;
  return kSecondPlane + ((unit - kHighSurrogates) << 10) + (*low - kLowSurrogates);
}

}  // namespace opcompat::kernels
