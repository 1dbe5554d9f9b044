#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "run_op.h"
#include "support/catch.h"

namespace opcompat {
namespace {

struct SpecialValue {
  std::string op;
  std::vector<double> arguments;
  double value;
};

TEST_CASE("special functions keep their digits at hard arguments") {
  // Computed with mpmath at 60 digits.
  const std::vector<SpecialValue> table{
      {"Digamma", {1.4616321449683622}, -9.241265521729427e-17},
      {"Digamma", {1.4622}, 0.0005493548277524815},
      {"Digamma", {-999999999999999.8}, 31.39718374132089},
      {"Digamma", {1e-300}, -9.999999999999999e+299},
      {"Igamma", {1000.0, 1000.0}, 0.5042052441802155},
      {"Igamma", {500.0, 100.0}, 3.8087542289264636e-178},
      {"Igamma", {2000000.0, 1960000.0}, 1.200869448329446e-178},
      {"Igammac", {2000000.0, 2001000.0}, 0.23971343905306375},
      {"Igamma", {900000.0, 899000.0}, 0.14591128609748388},
      {"Igammac", {1e-20, 0.5}, 5.5977359477616074e-21},
      {"Igammac", {0.009, 1.0}, 0.0019925998461710575},
      {"Igammac", {3.0, 600.0}, 4.786642678691315e-256},
      {"Zeta", {1.0000001, 2.0}, 9999999.571377},
      {"Zeta", {50.0, 49.5}, 2.9643468866261076e-85},
      {"Zeta", {3.0, -20.25}, -62.01139276237192},
      {"Zeta", {2.0, 1e+200}, 1e-200},
      {"Polygamma", {200.0, 90.0}, -1.393739031798544e-18},
      {"Polygamma", {2000.0, 740.0}, -1.6524637559132402e-06},
      {"Polygamma", {2.0, -2.5}, -0.1082040516417274},
      {"Erfc", {25.0}, 8.300172571196523e-274},
      {"Lgamma", {1.0000001}, -5.772155829918507e-08},
  };
  for (const SpecialValue& row : table) {
    std::vector<Tensor> inputs;
    for (const double argument : row.arguments)
      inputs.push_back(Tensor::Of<double>(pb::DT_DOUBLE, {}, {argument}));
    const auto got = RunKernel(MakeCall(BundledOp(row.op), {}, inputs))[0].Get<double>(0);
    CAPTURE(row.op, row.arguments, got / row.value - 1);
    CHECK(std::abs(got / row.value - 1) < 8 * std::numeric_limits<double>::epsilon());
  }
}

TEST_CASE("special functions at their poles and limits") {
  CHECK(RunOp("Igamma", {"float[5] 1 1 0 inf 1e30", "float[5] 0 inf 1 1 1e30"}) ==
        "float[5] 0 1 nan 0 0.5");
  CHECK(RunOp("Zeta", {"float[5] 1 0.5 2 3 inf", "float[5] 1 1 -1 -1 1"}) ==
        "float[5] inf nan inf nan 1");
  CHECK(RunOp("Digamma", {"half[3] -1 inf -inf"}) == "half[3] nan inf nan");
  CHECK(RunOp("Polygamma", {"float[3] 0.5 1 1e30", "float[3] 1 inf 1"}) == "float[3] nan 0 -inf");
}

}  // namespace
}  // namespace opcompat
