#include "lite/converter_settings.h"

#include <fmt/format.h>

#include "base/installation.h"
#include "base/tsv.h"

namespace opcompat {

std::string SettingThatAvoids(std::string_view op, std::string_view need) {
  static const std::vector<TsvRow> kRows =
      ReadTsv(BundledFile("tflite-settings.tsv"), {"op", "need", "setting", "effect"});
  for (const TsvRow& row : kRows) {
    if (row.at("op") != op || row.at("need") != need) continue;
    return fmt::format("convert with `converter.{}`, which {}", row.at("setting"),
                       row.at("effect"));
  }
  return "";
}

}  // namespace opcompat
