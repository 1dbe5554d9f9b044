#include "report/formats.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/temp_folder.h"
#include "base/text.h"
#include "report/ci/annotation.h"
#include "report/ci/line_hashes.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr Rule kSampleRule{"sample-rule", Severity::kError, "Why.", "Example", "Fix it."};

Finding SampleFinding(const std::string& op, Severity severity = Severity::kError) {
  Finding finding = MakeFinding(kSampleRule, op, "T", "it changed", {"ops.pbtxt", 7});
  finding.severity = severity;
  return finding;
}

// Outside any repository, so that paths stay as they are.
Places PlacesInNoRepository() {
  std::filesystem::current_path(std::filesystem::temp_directory_path());
  return Places("opcompat.toml");
}

std::string Formatted(std::string_view name, const Report& report, const RunOutcome& outcome = {}) {
  Places places = PlacesInNoRepository();
  return GetReportFormat(name).write(report, {outcome, Palette(), places});
}

nlohmann::json SarifRunOf(const Report& report, const RunOutcome& outcome = {}) {
  return nlohmann::json::parse(Formatted("sarif", report, outcome))["runs"][0];
}

Report ReportOfEachStanding() {
  Report report{.title = "Checked.", .notes = {"A note."}};
  report.findings = {SampleFinding("Old"), SampleFinding("Excused"),
                     SampleFinding("Added", Severity::kInfo),
                     SampleFinding("Risky", Severity::kWarning), SampleFinding("Broken")};
  report.findings[0].preexisting = true;
  report.findings[1].waived = true;
  report.findings[1].waiver_reason = "never shipped";
  report.findings[4].backward = false;
  return report;
}

Report ReportWithErrorLast(std::size_t warning_count) {
  Report report;
  for (std::size_t index = 0; index < warning_count; ++index) {
    report.findings.push_back(SampleFinding("Op" + std::to_string(index), Severity::kWarning));
  }
  report.findings.push_back(SampleFinding("Broken"));
  return report;
}

}  // namespace

TEST_CASE("each format is as its snapshot") {
  const std::string name = GENERATE("markdown", "sarif", "github", "gitlab", "junit");
  CheckSnapshot(Formatted(name, ReportOfEachStanding(), {.has_failed = true}),
                "tests/report/formats/" + name + ".txt");
}

TEST_CASE("waived and pre-existing findings neither fail nor annotate") {
  Report report = ReportOfEachStanding();
  report.findings.resize(2);
  CHECK_LACKS(Formatted("github", report), "::");
  CHECK(Formatted("gitlab", report) == "[]\n");
  CHECK_CONTAINS(Formatted("junit", report), R"(tests="3" failures="0" errors="0" skipped="2")");
  const nlohmann::json results = SarifRunOf(report)["results"];
  CHECK(results[0]["baselineState"] == "unchanged");
  CHECK(results[1]["suppressions"][0]["justification"] == "never shipped");
  for (const nlohmann::json& result : results) CHECK(result["level"] == "note");
}

TEST_CASE("no report looks like a pass when the run is not one") {
  const RunOutcome no_verdict{.has_failed = true, .has_verdict = false};
  CHECK_CONTAINS(Formatted("junit", {}, no_verdict), "<failure");
  CHECK_CONTAINS(Formatted("markdown", {}, no_verdict), "## opcompat has no verdict");
  CHECK_CONTAINS(Formatted("html", {}, {.has_failed = true}), "<h1>opcompat failed");
  CHECK(SarifRunOf({}, no_verdict)["invocations"][0]["executionSuccessful"] == false);
  const Report warning{.findings = {SampleFinding("A", Severity::kWarning)}};
  CHECK_LACKS(Formatted("junit", warning), "<failure");
  CHECK_CONTAINS(Formatted("junit", warning, {.fail_on = Severity::kWarning}), "<failure");
}

TEST_CASE("hostile text stays text in every format") {
  const std::string hostile = "<script>\"'`|%0A::,\n::error::{0}[a](b)##[c]\xff";
  Finding finding = MakeFinding(kSampleRule, hostile, hostile, hostile, {"a,b%#\n.pbtxt", 1});
  finding.fix = hostile;
  Report report{.title = hostile, .findings = {finding, finding}, .notes = {hostile}};
  report.findings[1].waived = true;
  report.findings[1].waiver_reason = hostile;

  for (const std::string& name : ReportFormatNames()) {
    INFO(name);
    CHECK_LACKS(Formatted(name, report), "\n::error::");
    CHECK_LACKS(Formatted(name, report), "\xff");
  }
  CHECK_LACKS(Formatted("html", report), "<script");
  CHECK_LACKS(Formatted("junit", report), "<script");
  CHECK(nlohmann::json::parse(Formatted("gitlab", report)).size() == 1);

  const std::string github = Formatted("github", report);
  const std::vector<std::string_view> lines = Split(github, '\n');
  REQUIRE(lines.size() == 4);
  CHECK_LACKS(lines[0], "##[");
  CHECK(lines[1].starts_with("::error file=a%2Cb%25#%0A.pbtxt,line=1,title=sample-rule::<script>"));
  CHECK_CONTAINS(lines[1], "|%250A::,\\n");

  const nlohmann::json result = SarifRunOf(report)["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
        "a%2Cb%25%23%0A.pbtxt");
  CHECK_CONTAINS(result["message"]["text"].get<std::string>(), "{{0}}\\[a\\](b)");
  CHECK_CONTAINS(Formatted("markdown", report), "\n\\<script\\>\"'\\`\\|");
}

TEST_CASE("a report over a limit keeps its errors and says what was cut") {
  const std::string github = Formatted("github", ReportWithErrorLast(11));
  CHECK(github.starts_with("::error "));
  CHECK(std::ranges::count_if(Split(github, '\n'), [](std::string_view line) {
          return line.starts_with("::warning");
        }) == 10);
  CHECK_CONTAINS(github, "title=2 more warnings::");
  CHECK_LACKS(Formatted("github", ReportWithErrorLast(10)), "more");

  const Report large = ReportWithErrorLast(10001);
  const std::string markdown = Formatted("markdown", large);
  CHECK(markdown.size() <= 65536);
  CHECK_CONTAINS(markdown, "`Broken`");
  CHECK_CONTAINS(markdown, "more findings did not fit");
  const nlohmann::json run = SarifRunOf(large);
  CHECK(run["results"].size() == 5000);
  CHECK(run["results"][0]["level"] == "error");
  CHECK_CONTAINS(run["invocations"].dump(), "5002 more findings did not fit");
  const std::string junit = Formatted("junit", large);
  CHECK(junit.find(R"(tests="10001" failures="1")") != std::string::npos);
  CHECK(junit.find("2 more findings did not fit") != std::string::npos);
}

TEST_CASE("one huge message pushes no other finding out") {
  Report report{.findings = {SampleFinding("Huge"), SampleFinding("Next")}};
  report.findings[0].message = std::string(100000, 'x');
  CHECK_CONTAINS(Formatted("markdown", report), "`Next`");
  CHECK(Formatted("github", report).size() < 4096);
}

TEST_CASE("fingerprints are unique, and outlast moved lines, new wording and waivers") {
  Places places = PlacesInNoRepository();
  Findings findings{SampleFinding("A"), SampleFinding("A"), SampleFinding("B")};
  const auto fingerprints = [&] {
    std::vector<std::string> in_order(findings.size());
    for (const Annotation& annotation : Annotate(findings, places)) {
      in_order[annotation.finding - findings.data()] = annotation.fingerprint;
    }
    return in_order;
  };
  const std::vector<std::string> before = fingerprints();
  CHECK(std::set(before.begin(), before.end()).size() == 3);
  // Python's uuid5 of the nil UUID and "sample-rule 1:A 1:T #1".
  CHECK(before[0] == "ebdde8ee636f57d5b401b2222d5b22c1");
  findings[0].waived = true;
  findings[2].location = {"moved.pbtxt", 900};
  findings[2].message = "other words";
  CHECK(fingerprints() == before);
  CHECK_CONTAINS(Formatted("junit", {.findings = findings}), "name=\"A.T (2)\"");
}

TEST_CASE("a SARIF result has the line hash that upload-sarif computes") {
  // The values are from the function `hash` of github/codeql-action.
  CHECK(LineHashesOf("") == std::vector<std::string>{"c129715d7a2bc9a3:1"});
  CHECK(LineHashesOf("\xef\xbb\xbfop {\r\n\tname: '\U0001f600'\r}\n") ==
        std::vector<std::string>{"f5feaa26fe98ee99:1", "f64fca321babbd5a:1", "32dce9ccfdbc9d3e:1",
                                 "c129715d7a2bc9a3:1"});
  CHECK(LineHashesOf("\xff").empty());

  const TempFolder folder;
  std::string text;
  for (int line = 0; line < 60; ++line) text += "op {}\n";
  folder.Write("ops.pbtxt", text);
  std::filesystem::current_path(folder.path());
  Places places("opcompat.toml");
  const std::string sarif =
      GetReportFormat("sarif").write({.findings = {SampleFinding("A")}}, {{}, Palette(), places});
  CHECK_CONTAINS(sarif, R"("primaryLocationLineHash": "f14e694db5416ffc:7")");
  std::filesystem::current_path(std::filesystem::temp_directory_path());
}

TEST_CASE("a JUnit test case has only attributes that Jenkins' schema allows") {
  CHECK_CONTAINS(Formatted("junit", {.findings = {SampleFinding("A")}}),
                 R"(<testcase classname="opcompat.sample-rule" name="A.T">)");
}

}  // namespace opcompat
