#include "base/text.h"
#include "policy/config.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("a config states an op's shapes, ranges, values and attrs, however it was saved") {
  const std::string end = GENERATE("\n", "\r\n");
  const Config config =
      ParseConfig(Join({"[inputs.Sample]", "shapes = { xyz = ['b', 'n', 3] }  # points",
                        "\tranges.xyz = [-1, 0.5]", "values = { count = 4, sizes = [2, 3] }",
                        "attrs = { radius = 0.5, axes = [0, 1] }"},
                       end),
                  "c.toml", ".");
  const StatedInputs& stated = config.stated_inputs.at("Sample");
  using Sizes = std::vector<StatedInputs::Size>;
  CHECK((stated.shapes.at("xyz") == Sizes{"b", "n", 3}));
  CHECK(stated.shapes.at("count").empty());
  CHECK((stated.shapes.at("sizes") == Sizes{2}));
  CHECK(stated.ranges.at("xyz").low == -1);
  CHECK(stated.ranges.at("xyz").high == 0.5);
  CHECK(stated.values.at("sizes") == std::vector<double>{2, 3});
  CHECK(stated.attrs.at("radius").f() == 0.5);
  CHECK(stated.attrs.at("axes").list().i_size() == 2);
}

TEST_CASE("a mistake in an op's stated inputs is an error at its line") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"[inputs.A]\nshape.x = [1]", "unknown key 'shape'; did you mean 'shapes'?"},
      {"[inputs.A]\nshapes.x = 3", "a shape is a list"},
      {"[inputs.A]\nshapes.x = [-1]", "a shape is a list"},
      {"[inputs.A]\nranges.x = [2, 1]", "a range is its lowest and its highest value"},
      {"[inputs.A]\nvalues.x = [nan]", "'x' takes finite numbers"},
      {"\n[inputs.Neg]", "Neg has a reference kernel"},
  }));
  const std::string message = ErrorOf([text = text] { ParseConfig(text, "c.toml", "."); });
  CHECK(message.starts_with("c.toml:2:"));
  CHECK_CONTAINS(message, error);
}

}  // namespace opcompat
