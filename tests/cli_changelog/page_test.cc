#include <unistd.h>

#include <nlohmann/json.hpp>

#include "fixtures.h"

namespace opcompat {
namespace {

// `look` records what is on the screen, as the browser lays it out.
constexpr std::string_view kDriverStart = R"js(<script>
(() => {
const seen = [];
const visible = selector => [...document.querySelectorAll(selector)]
    .filter(node => node.getClientRects().length > 0).map(node => node.textContent).join(' ');
const look = (...selectors) => seen.push(selectors.map(visible).join(' / '));
const click = selector => document.querySelector(selector).click();
const enter = (selector, value) => {
  const field = document.querySelector(selector);
  field.value = value;
  field.dispatchEvent(new Event('input', {bubbles: true}));
};
)js";
constexpr std::string_view kDriverEnd = R"js(
const report = JSON.stringify(seen).replace(/[<>&]/g, c => '\\u00' + c.charCodeAt(0).toString(16));
document.body.textContent = `SEEN ${report} END`;
})();
</script>)js";

bool HasChromium() {
  return RunProcess({.arguments = {"sh", "-c", "command -v chromium"}}).status == 0;
}

// What each `look` among `actions` saw.
std::vector<std::string> DriveInChromium(const std::string& page, const std::string& actions) {
  const TempFolder folder;
  const std::string path = folder.Write(
      "page.html", page + std::string(kDriverStart) + actions + std::string(kDriverEnd));
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--user-data-dir=" + folder.path() + "/profile",
                                   "--dump-dom",
                                   "file://" + path};
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  const ProcessResult result = RunProcess({.arguments = command});
  INFO(result.errors);
  const std::size_t at = result.output.find(">SEEN [");
  REQUIRE(at != std::string::npos);
  const std::size_t begin = result.output.find('[', at);
  return nlohmann::json::parse(result.output.substr(begin, result.output.rfind(" END") - begin));
}

}  // namespace

TEST_CASE("the page's search and filters narrow the notes and the picture") {
  SKIP_UNLESS(HasChromium(), "chromium is not on PATH");
  const std::string page =
      OutputOf({"changelog", "old.pbtxt", "new.pbtxt", "--format", "html"}, EveryTopic().path());
  const std::vector<std::string> seen = DriveInChromium(page, R"js(
    const state = () => look('.op', '.grid tbody th', '#status');
    state();
    enter('#search', 'POOL'); state(); look('.topic');
    enter('#search', 'half cast'); state();
    enter('#search', 'stable'); state();
    enter('#search', 'no such thing'); look('.op', '.topic', '#picture', '#nothing');
    click('#reset'); click('[value=breaking]'); state();
    click('[value=attrs]'); state();
    enter('#search', 'abs'); state();
    click('#reset'); enter('#dtype', 'int8'); state();
    click('[value=dtypes]'); look('.op', '#nothing');
    click('#reset'); look('#status', '#reset');)js");
  const std::string everything =
      "Rpc Abs Join Pool Zeta PoolV2 RpcV2 Abs Cast.To Cast.To Sort Join Neg / Abs Cast.To / 10 "
      "ops";
  CHECK(seen == std::vector<std::string>{
                    everything,
                    "Pool PoolV2 /  / 2 of 10 ops",
                    "Deprecations New ops",
                    "Cast.To / Cast.To / 1 of 10 ops",
                    "Sort /  / 1 of 10 ops",
                    " /  /  / Nothing matches.",
                    "Rpc Abs / Abs / 2 of 10 ops",
                    "Rpc Abs Sort / Abs / 3 of 10 ops",
                    "Abs / Abs / 1 of 10 ops",
                    "Abs / Abs / 1 of 10 ops",
                    " / Nothing matches.",
                    "10 ops / ",
                });
}

TEST_CASE("a long list on the page is folded, but is found and opens") {
  SKIP_UNLESS(HasChromium(), "chromium is not on PATH");
  const std::vector<std::string> seen =
      DriveInChromium(OutputOf({"changelog", "tf:2.4", "tf:2.19", "--format", "html"}), R"js(
    const breaking = '[data-topic=breaking] .op';
    look(breaking);
    enter('#search', 'tryrpc'); look(breaking);
    click('#reset'); click('.more'); look(breaking);)js");
  REQUIRE(seen.size() == 3);
  CHECK_LACKS(seen[0], "TryRpc");
  CHECK(seen[1] == "TryRpc");
  CHECK_CONTAINS(seen[2], "TryRpc");
}

TEST_CASE("users' text stays text on the page") {
  SKIP_UNLESS(HasChromium(), "chromium is not on PATH");
  const std::vector<std::string> seen = DriveInChromium(HostileRepository().Changelog("html"), R"js(
    seen.push(`${document.title}, ${document.scripts.length} scripts`);
    look('.step'); look('[data-topic=ops] .op');)js");
  REQUIRE(seen.size() == 3);
  CHECK(seen[0] == "Op changes from <b>`v1` to HEAD, 2 scripts");
  CHECK_CONTAINS(seen[1], kHostileText);
  CHECK(seen[2] == kHostileText + std::string("\\n# Heading"));
}

TEST_CASE("the picture tells a dtype that was lost and came back") {
  const std::string page =
      OutputOf({"changelog", "old.pbtxt", "new.pbtxt", "old.pbtxt", "--format", "html"},
               EveryTopic().path());
  CHECK_CONTAINS(page,
                 "Abs, int8: changed and changed back (lost in new.pbtxt, gained in old.pbtxt)");
}

}  // namespace opcompat
