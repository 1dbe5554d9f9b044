#include "extract/tensorflow/dtype_enum.h"

#include <cstdlib>
#include <limits>

#include "extract/text/lexer.h"

namespace opcompat {

std::vector<DtypeEnumValue> ReadDtypeEnum(std::string_view text) {
  const LexedText proto(text);
  const std::vector<Token>& tokens = proto.tokens;
  std::vector<DtypeEnumValue> values;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (!tokens[i].text.starts_with("DT_") || tokens[i + 1].text != "=") continue;
    // As in C, the number may be hexadecimal or octal.
    const std::string digits(tokens[i + 2].text);
    char* end = nullptr;
    const long number = std::strtol(digits.c_str(), &end, 0);
    if (*end != '\0' || end == digits.c_str() || number > std::numeric_limits<int>::max()) continue;
    values.push_back({std::string(tokens[i].text), static_cast<int>(number), tokens[i].line});
  }
  return values;
}

}  // namespace opcompat
