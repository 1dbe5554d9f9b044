#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "base/installation.h"
#include "base/text.h"
#include "base/tsv.h"
#include "capture/lite/kernel_probe.h"

// data/README.md describes the table that these probes are made from.
namespace opcompat {
namespace {

constexpr std::string_view kPlainProbeTypes =
    "FLOAT32 FLOAT16 BFLOAT16 FLOAT64 COMPLEX64 BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 "
    "UINT64";
constexpr std::string_view kQuantizedProbeTypes = "qINT8 qUINT8 qINT16";

constexpr int kHighestProbedRank = 7;

// What the letters of a row stand for in one probe.
using TypeLetters = std::map<std::string_view, std::string_view>;

std::vector<TypeLetters> TypeLettersOf(const TsvRow& row) {
  const std::string& kinds = row.at("types");
  if (kinds == "-") return {{}};
  std::vector<std::string_view> types;
  if (kinds == "all" || kinds == "plain") types = Split(kPlainProbeTypes, ' ');
  if (kinds == "all" || kinds == "quantized") {
    std::ranges::copy(Split(kQuantizedProbeTypes, ' '), back_inserter(types));
  }
  if (kinds == "ranks") types = {"FLOAT32", "INT32", "qINT8"};
  std::vector<TypeLetters> choices;
  for (const std::string_view type : types) {
    const bool is_wide = type == "qINT16";
    TypeLetters letters{{"T", type},
                        {"W", is_wide ? "qINT8" : type},
                        {"B", is_wide ? "qINT64" : (type.starts_with('q') ? "qINT32" : type)}};
    if (row.at("outputs") != "U") choices.push_back(letters);
    for (const std::string_view other : types) {
      letters["U"] = other;
      if (row.at("outputs") == "U") choices.push_back(letters);
    }
  }
  return choices;
}

std::vector<int> NumbersIn(std::string_view list) {
  std::vector<int> numbers;
  for (const std::string_view item : Split(list, ','))
    numbers.push_back(ParseInteger<int>(item).value());
  return numbers;
}

// Reads "T[2,2]", or a constant such as "INT32[2]=1,0". One value fills the tensor.
ProbeTensor ProbeTensorOf(std::string_view text, const TypeLetters& letters) {
  const std::size_t open = text.find('['), close = text.find(']');
  std::string_view type = text.substr(0, open);
  if (letters.contains(type)) type = letters.at(type);
  ProbeTensor tensor{.type = LiteTypeNamed(type.substr(type.starts_with('q') ? 1 : 0)).value()};
  const int bytes = FindLiteType(tensor.type)->bytes;
  // Powers of two suit even the oldest kernels. A bias has the product of the other two scales.
  const std::map<int, int> exponents{{1, -7}, {2, -12}, {4, -14}, {8, -19}};
  if (type.starts_with('q')) tensor.scales = {std::ldexp(1.0F, exponents.at(bytes))};
  if (open == std::string::npos) return tensor;
  tensor.shape = NumbersIn(text.substr(open + 1, close - open - 1));
  if (close + 1 == text.size()) return tensor;
  const std::vector<int> values = NumbersIn(text.substr(close + 2));
  std::size_t count = 1;
  for (const int size : tensor.shape) count *= size;
  for (std::size_t index = 0; index < count; ++index) {
    tensor.data += static_cast<char>(values[index % values.size()]);
    tensor.data.append(bytes - 1, '\0');
  }
  return tensor;
}

// Some kernels insist that the quantization of their output spans just the values that they give.
void QuantizeToRange(std::string_view range, ProbeTensor& tensor) {
  if (range == "-" || tensor.scales.empty()) return;
  if (tensor.type == LiteTypeNamed("INT16")) {
    tensor.scales = {std::ldexp(1.0F, -15)};
    return;
  }
  const std::vector<int> ends = NumbersIn(range);
  tensor.scales = {static_cast<float>(ends[1] - ends[0]) / 256};
  tensor.zero_point = std::min(255, 256 * -ends[0] / (ends[1] - ends[0]));
  if (tensor.type == LiteTypeNamed("INT8")) tensor.zero_point -= 128;
}

// Reads the table's kind and then its fields, such as "5 b0 i1 f1": a byte, an int and a float.
void ReadProbeOptions(std::string_view text, ProbeNode& node) {
  if (text == "-") return;
  for (const std::string_view word : Split(text, ' ')) {
    if (node.options_kind == 0) {
      node.options_kind = ParseInteger<std::uint8_t>(word).value();
      continue;
    }
    const int value = ParseInteger<int>(word.substr(1)).value();
    if (word[0] == 'b') node.options.emplace_back(static_cast<std::int8_t>(value));
    if (word[0] == 'i') node.options.emplace_back(value);
    if (word[0] == 'f') node.options.emplace_back(static_cast<float>(value));
  }
}

ProbeFile KernelProbeOf(const TsvRow& row, const TypeLetters& letters) {
  ProbeFile file{.ops = {{ParseInteger<int>(row.at("code")).value(),
                          ParseInteger<int>(row.at("version")).value()}},
                 .tensors = {},
                 .nodes = {{}}};
  ProbeNode& node = file.nodes[0];
  ReadProbeOptions(row.at("options"), node);
  for (const std::string_view input : Split(row.at("inputs"), ' ')) {
    node.inputs.push_back(input == "-" ? -1 : static_cast<int>(file.tensors.size()));
    if (input != "-") file.tensors.push_back(ProbeTensorOf(input, letters));
  }
  for (const std::string_view output : Split(row.at("outputs"), ' ')) {
    node.outputs.push_back(static_cast<int>(file.tensors.size()));
    QuantizeToRange(row.at("range"), file.tensors.emplace_back(ProbeTensorOf(output, letters)));
  }
  return file;
}

// Writes the row's marks out for one rank.
TsvRow AtRank(TsvRow row, int rank) {
  std::vector<std::string> twos, axes, mixed;
  for (int axis = 0; axis < rank; ++axis) {
    twos.emplace_back("2");
    axes.push_back(std::to_string(rank - 1 - axis));
    mixed.emplace_back(axis % 2 == 0 ? "1" : "2");
  }
  std::string& inputs = row.at("inputs");
  boost::replace_all(inputs, "{rank}", std::to_string(rank));
  boost::replace_all(inputs, "{twos}", Join(twos, ","));
  boost::replace_all(inputs, "{axes}", Join(axes, ","));
  boost::replace_all(inputs, "{mixed}", Join(mixed, ","));
  return row;
}

std::vector<TsvRow> ReadKernelTable() { return ReadTsv(BundledFile("capture/tflite-kernels.tsv")); }

std::vector<LiteKernelProbe> KernelProbesOf(const TsvRow& row) {
  std::vector<LiteKernelProbe> probes;
  const bool has_ranks = row.at("types") == "ranks";
  for (const TypeLetters& letters : TypeLettersOf(row)) {
    for (int rank = 1; rank <= (has_ranks ? kHighestProbedRank : 1); ++rank) {
      ProbeFile file = KernelProbeOf(AtRank(row, rank), letters);
      const LiteOperands operands = file.Operands();
      std::string key = (has_ranks ? operands.ByRank() : operands.ByTypes()).key;
      probes.push_back({std::move(file), std::move(key)});
    }
  }
  return probes;
}

}  // namespace

std::vector<LiteKernelProbe> TabledKernelProbes() {
  std::vector<LiteKernelProbe> probes;
  for (const TsvRow& row : ReadKernelTable())
    std::ranges::move(KernelProbesOf(row), back_inserter(probes));
  return probes;
}

std::map<int, std::set<std::string>> ProbedKernelKeys(const std::set<int>& codes) {
  std::map<int, std::set<std::string>> keys;
  for (const TsvRow& row : ReadKernelTable()) {
    const int code = ParseInteger<int>(row.at("code")).value();
    if (!codes.contains(code)) continue;
    for (LiteKernelProbe& probe : KernelProbesOf(row)) keys[code].insert(std::move(probe.key));
  }
  return keys;
}

}  // namespace opcompat
