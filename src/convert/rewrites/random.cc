#include "convert/rewrites/idioms.h"

namespace opcompat {
namespace {

using namespace idioms;

constexpr int kPhilox = 1, kChosenByDevice = 3;

// Outside XLA, a CPU and a GPU always choose Philox, which is the only generator of the old ops.
void RequirePlainKernel(const NodeBuilder& b) {
  DeclineUnless(!b.around().site.is_compiled, "XLA draws other numbers than older ops do");
}

bool MeansPhilox(const NodeBuilder& b, const Value& algorithm) {
  const auto maker = b.MakerOf(algorithm);
  return IsConstant(algorithm, kPhilox) || IsConstant(algorithm, kChosenByDevice) ||
         (maker && maker->first.op().starts_with("StatelessRandomGet"));
}

// The inputs are the shape, the key, the counter, the algorithm, and those of the distribution.
Values DrawFromSeed(const OldNode& n, NodeBuilder& b) {
  RequirePlainKernel(b);
  DeclineUnless(MeansPhilox(b, n.in(3)), "its algorithm is not known to be Philox");
  const auto key = b.MakerOf(n.in(1)), counter = b.MakerOf(n.in(2));
  DeclineUnless(key && counter && key->first.op().starts_with("StatelessRandomGetKeyCounter") &&
                    n.in(1).source->node == n.in(2).source->node && key->second == 0 &&
                    counter->second == 1,
                "its key and counter do not come straight from a seed");
  Values inputs{n.in(0), key->first.in(0)};
  inputs.insert(inputs.end(), n.inputs().begin() + 4, n.inputs().end());
  const bool is_gamma = n.op() == "StatelessRandomGammaV3";
  return b.AddLike(n, is_gamma ? "StatelessRandomGammaV2" : n.op().substr(0, n.op().size() - 2),
                   std::move(inputs));
}

Values NamePhilox(const OldNode& n, NodeBuilder& b) {
  RequirePlainKernel(b);
  DeclineUnless(IsConstant(n.in(3), kChosenByDevice));
  Values inputs = n.inputs();
  inputs[3] = b.Int(kPhilox);
  return b.AddLike(n, n.op(), std::move(inputs));
}

Values DropUnusedKey(const OldNode& /*n*/, NodeBuilder& b) {
  DeclineUnless(b.around().read_outputs == 0, "a node that could not be rewritten uses its key");
  return {};
}

Values KeyWithAlgorithm(const OldNode& n, NodeBuilder& b) {
  RequirePlainKernel(b);
  const Values outputs = b.AddAll("StatelessRandomGetKeyCounterAlg", n.inputs());
  return {outputs.at(0), outputs.at(1)};
}

Values ConstantAlgorithm(const OldNode& /*n*/, NodeBuilder& b) {
  RequirePlainKernel(b);
  return {b.Int(kPhilox)};
}

}  // namespace

Rewrites RandomRewrites() {
  constexpr Exactness kExact = Exactness::kExact;
  const std::string keyed =
      "StatelessRandomGammaV3 StatelessRandomNormalV2 StatelessRandomUniformFullIntV2 "
      "StatelessRandomUniformIntV2 StatelessRandomUniformV2 StatelessTruncatedNormalV2";
  return {
      {keyed, "replaced with the version that takes a seed", kExact, DrawFromSeed},
      {keyed, "told to use Philox", kExact, NamePhilox},
      {"StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg", "dropped", kExact,
       DropUnusedKey},
      {"StatelessRandomGetKeyCounter", "replaced with StatelessRandomGetKeyCounterAlg", kExact,
       KeyWithAlgorithm},
      {"StatelessRandomGetAlg", "replaced with a constant", kExact, ConstantAlgorithm},
  };
}

}  // namespace opcompat
