#include "registry/successor.h"

#include "support/catch.h"

namespace opcompat {

TEST_CASE("successors come from deprecations and from version numbers") {
  const Registry registry = ParseRegistry(R"(
    op { name: "Blur" }  op { name: "Blurv2" }  op { name: "BlurV10" }  op { name: "BlurV2Grad" }
    op { name: "If" }
    op { name: "Flip" deprecation { explanation: "If you can, use the Mirror op." } }
    op { name: "Mirror" }
    op { name: "Slot" }
    op { name: "SlotV2" deprecation { explanation: "Slot now does the same." } })");
  const auto successor_of = [&](const char* name) {
    const OpEntry* successor = FindSuccessor(registry.Get(name), registry);
    return successor == nullptr ? "" : successor->name();
  };
  CHECK(successor_of("Blur") == "Blurv2");
  CHECK(successor_of("Blurv2") == "BlurV10");
  CHECK(successor_of("BlurV10").empty());
  CHECK(successor_of("Flip") == "Mirror");
  CHECK(successor_of("SlotV2") == "Slot");
  CHECK(successor_of("Slot").empty());
  CHECK(FindPredecessor("BlurV3", registry)->name() == "Blurv2");
  CHECK(FindPredecessor("BlurV2Grad", registry) == nullptr);
  CHECK(ErrorOf([&] { registry.Get("Miror"); }) ==
        "ops.pbtxt has no op 'Miror'; did you mean 'Mirror'?");
}

}  // namespace opcompat
