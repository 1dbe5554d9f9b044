// scripts/cached-opcompat, against a server on loopback.

#include "base/file.h"
#include "base/text.h"
#include "cli_ci/project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// Serves the folder that it is started in, and prints its port.
constexpr const char* kServer =
    "import http.server as h; s = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler); "
    "print(s.server_port, flush=True); s.serve_forever()";

// A clone of opcompat 9.8.7, and the server that it came from. The released program and the one
// that a build gives each print where they are from, and then run the real one.
class ReleaseSite : public TestRepository {
 public:
  ReleaseSite() : server_({.arguments = {"python3", "-c", kServer}, .folder = path()}) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!server_.output().ends_with('\n'))
      REQUIRE(server_.Pump(deadline) == Subprocess::Progress::kMore);
    for (const std::string file : {"scripts/cached-opcompat", "scripts/dependencies.sh",
                                   "scripts/github-action", ".pre-commit-hooks.yaml"})
      Write("clone/" + file, ReadFile(SourcePath(file)));
    Write("clone/CMakeLists.txt", "project(opcompat VERSION 9.8.7 LANGUAGES CXX)\n");
    for (const std::string folder : {"cmake", "data", "proto", "src", "tools"})
      Write("clone/" + folder + "/file", "");
    Write(
        "clone/scripts/install",
        "#!/bin/sh\necho building >&2; mkdir \"$1/bin\"; cp \"$SITE/built\" \"$1/bin/opcompat\"\n");
    for (const std::string origin : {"built", "released"})
      Write(origin, "#!/bin/sh\necho " + origin + " program >&2; exec opcompat \"$@\"\n");
    Shell(fmt::format(
        "chmod +x built released clone/scripts/*; cd clone; git init -q; git add .; git commit -qm "
        "a; git tag v9.8.7; git remote add origin {}.git",
        Url()));
  }

  std::string Url() { return fmt::format("http://127.0.0.1:{}/opcompat", Trim(server_.output())); }

  void Publish() const {
    Shell(
        "name=opcompat-9.8.7-linux-$(uname -m) to=opcompat/releases/download/v9.8.7\n"
        "mkdir -p $name/bin $to; cp released $name/bin/opcompat; tar -czf $to/$name.tar.gz $name\n"
        "cd $to; sha256sum *.tar.gz >SHA256SUMS");
  }

  std::string Settings() const {
    return fmt::format("export no_proxy=127.0.0.1 SITE={0} OPCOMPAT_CACHE={0}/cache; ",
                       ShellQuote(path()));
  }

  std::string Run(int status, const std::string& variables = "") const {
    return Expect(status, Settings() + variables + " clone/scripts/cached-opcompat --version");
  }

 private:
  Subprocess server_;
};

bool HasCurl() { return RunShell("command -v curl", "").status == 0; }

}  // namespace

TEST_CASE("the release of the checkout's version is downloaded once") {
  SKIP_UNLESS(HasCurl(), "curl is not on the PATH");
  const ReleaseSite site;
  site.Publish();
  CHECK(site.Run(0).starts_with("released program\nopcompat "));
  site.Shell("rm -r opcompat");
  CHECK(site.Run(0).starts_with("released program\nopcompat "));
}

TEST_CASE("a download with a wrong checksum is neither run nor replaced by a build") {
  SKIP_UNLESS(HasCurl(), "curl is not on the PATH");
  const ReleaseSite site;
  site.Publish();
  CHECK_CONTAINS(site.Run(2, "OPCOMPAT_SHA256=00"), "and should have 00; it was not run");
  site.Run(0, "OPCOMPAT_SHA256=$(cut -c-64 opcompat/*/*/*/SHA256SUMS)");
  site.Shell("truncate -s +1 opcompat/*/*/*/*.tar.gz");
  const std::string output = site.Run(2);
  CHECK_CONTAINS(output, "it was not run");
  CHECK_LACKS(output, "building");
}

TEST_CASE("with no release, the checkout is built once for each state of its sources") {
  const ReleaseSite site;
  CHECK_CONTAINS(site.Run(0), "building\nbuilt program\n");
  CHECK(site.Run(0).starts_with("built program\n"));
  site.Write("clone/src/file", "changed");
  CHECK_CONTAINS(site.Run(0), "building\n");
  CHECK_CONTAINS(site.Run(2, "OPCOMPAT_SHA256=00"), "cannot be downloaded");
}

TEST_CASE("a program that was committed into the cache is not run") {
  const ReleaseSite site;
  site.Run(0);
  site.Shell("git add --force cache");
  CHECK_CONTAINS(site.Run(2), "git tracks files in the cache");
  CHECK_CONTAINS(
      site.Expect(2, site.Settings() + "cd /; $SITE/clone/scripts/cached-opcompat check"),
      "git tracks files in the cache");
  site.Write(".git/index", "damaged");
  CHECK_CONTAINS(site.Run(2), "so it is not trusted");
}

TEST_CASE("the action and the hook check with the program that they download or build") {
  SKIP_UNLESS(HasCurl() && RunShell("command -v pre-commit", "").status == 0,
              "curl or pre-commit is not on the PATH");
  ReleaseSite site;
  const bool is_released = GENERATE(true, false);
  if (is_released) site.Publish();
  const BrokenProject project;
  project.Write(".pre-commit-config.yaml",
                fmt::format("repos: [{{repo: {}/clone, rev: v9.8.7, hooks: [{{id: opcompat, args: "
                            "[--staged, sub]}}]}}]\n",
                            site.path()));
  project.CommitAll("broken");
  for (const std::string command :
       {"INPUT_DIRECTORY=sub GITHUB_STEP_SUMMARY=summary $SITE/clone/scripts/github-action",
        "PRE_COMMIT_HOME=$PWD/.git/cache pre-commit run --all-files"}) {
    const std::string output = project.Expect(
        1,
        fmt::format("{}export OPCOMPAT_RELEASES_URL={}/releases/download; rm -rf $SITE/cache; {}",
                    site.Settings(), site.Url(), command));
    CHECK_CONTAINS(output, is_released ? "released program" : "built program");
    CHECK_CONTAINS(output, "[attr-removed]");
  }
}

}  // namespace opcompat
