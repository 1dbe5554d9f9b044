#include "verify/modes/compiled_cases.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "kernels/inputs/random.h"
#include "verify/compare/extreme_values.h"

namespace opcompat {
namespace {

std::string KeyOfNode(const OpNode& node) {
  std::string key = node.op->name();
  for (const auto& [name, value] : node.attrs) key += name + value.SerializeAsString();
  return key;
}

std::string BytesOf(const Tensor& tensor) { return {tensor.bytes.begin(), tensor.bytes.end()}; }

// It may be an axis or a size, whose value XLA builds into the code.
bool MayBeCompiledIn(const OpCall& call, const Tensor& input) {
  constexpr std::int64_t kMostElements = 16;
  return (input.dtype == pb::DT_INT32 || input.dtype == pb::DT_INT64) &&
         input.size() <= kMostElements && &input != call.inputs.data();
}

void AppendVectors(OpCall& call, const OpCall& more) {
  for (std::size_t n = 0; n < call.inputs.size(); ++n) {
    Tensor& input = call.inputs[n];
    const Tensor& other = more.inputs[n];
    if (input.rank() == 0) continue;
    input.shape[0] += other.shape[0];
    input.bytes.insert(input.bytes.end(), other.bytes.begin(), other.bytes.end());
    input.strings.insert(input.strings.end(), other.strings.begin(), other.strings.end());
  }
}

std::int64_t ElementCountOf(const OpCall& call) {
  std::int64_t count = 0;
  for (const Tensor& input : call.inputs) count += input.size();
  return count;
}

}  // namespace

std::string CompilationKey(const OpCall& call) {
  std::string key = KeyOfNode(call.node);
  for (const Tensor& input : call.inputs) {
    key += DescribeShape(input.shape);
    if (MayBeCompiledIn(call, input)) key += BytesOf(input);
  }
  return key;
}

std::vector<inputs::Case> JoinElementwiseCases(std::vector<inputs::Case> cases) {
  std::vector<inputs::Case> joined;
  std::map<std::string, std::size_t> positions;
  for (inputs::Case& given : cases) {
    if (given.is_elementwise) {
      std::string key = KeyOfNode(given.call.node);
      for (const Tensor& input : given.call.inputs)
        key += input.rank() == 0 ? "scalar" + BytesOf(input) + Join(input.strings, "") : "vector";
      const auto [slot, is_first] = positions.try_emplace(key, joined.size());
      if (!is_first && key.find("vector") != std::string::npos) {
        AppendVectors(joined[slot->second].call, given.call);
        continue;
      }
    }
    joined.push_back(std::move(given));
  }
  return joined;
}

std::size_t LimitCompilations(std::vector<inputs::Case>& cases, std::size_t limit,
                              std::uint32_t seed) {
  if (cases.empty()) return 0;
  // Among equals, each dtype draws other cases, so that the dtypes together cover them all.
  inputs::Random random(seed, KeyOfNode(cases.front().call.node));
  std::map<std::string, std::tuple<int, std::int64_t>> ranks;
  for (const inputs::Case& given : cases) {
    constexpr std::int64_t kLongInput = 500;
    const std::int64_t size = ElementCountOf(given.call);
    const bool is_extreme = std::ranges::any_of(given.call.inputs, HasExtremeOrLimitElement);
    const int interest = (given.is_elementwise || given.is_sweep ? 4 : 0) + (is_extreme ? 2 : 0) +
                         (size >= kLongInput || &given == cases.data() ? 1 : 0);
    auto& rank = ranks[CompilationKey(given.call)];
    rank = std::max(rank, std::tuple(interest, random.Whole(0, 1 << 30)));
  }
  std::vector<std::string> keys;
  keys.reserve(ranks.size());
  for (const auto& [key, rank] : ranks) keys.push_back(key);
  std::ranges::sort(keys, std::greater(), [&](const std::string& key) { return ranks[key]; });
  keys.resize(std::min(keys.size(), limit));
  return std::erase_if(cases, [&](const inputs::Case& given) {
    return std::ranges::count(keys, CompilationKey(given.call)) == 0;
  });
}

}  // namespace opcompat
