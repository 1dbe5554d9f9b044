#include "pbtxt/patch/unified_diff.h"

#include <boost/algorithm/string/replace.hpp>

#include "pbtxt/patch/apply_patch.h"
#include "support/catch.h"

namespace opcompat {
namespace {

const std::string kHeader = "--- a/f\n+++ b/f\n";
const std::string kHunk = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n";

struct FileVersions {
  std::optional<std::string> before, after;
};

PatchedFiles RecoverAll(FileContents files, const std::string& patch) {
  return RecoverVersions(ParseUnifiedDiff(patch, "p"),
                         [&](const std::string& path) { return files[path]; });
}

// For a patch of the one file "f".
std::optional<FileVersions> Recover(const std::optional<std::string>& file,
                                    const std::string& patch) {
  const PatchedFiles files = RecoverAll({{"f", file}}, patch);
  if (!files.misfits.empty()) return std::nullopt;
  return FileVersions{files.before.at("f"), files.after.at("f")};
}

std::string PatchError(const std::string& patch) {
  return ErrorOf([&] { ParseUnifiedDiff(patch, "p"); });
}

}  // namespace

TEST_CASE("a patch gives both versions whether or not it is applied") {
  const std::string patch =
      GENERATE(as<std::string>(), kHeader + kHunk,
               "\xef\xbb\xbf" + boost::replace_all_copy(kHeader + kHunk, "\n", "\r\n"),
               "Subject: x\n---\n f | 2 +-\n\ndiff --git a/f b/f\nindex 1..2 100644 (file)\n" +
                   kHeader + kHunk + "-- \n2.39\n",
               "--- f\t2020-01-01\n+++ f\t2020-01-02\n" + kHunk.substr(0, kHunk.size() - 1),
               kHeader + "@@ -2 +2 @@\n-two\n\\ No newline at end of file\n+2\n",
               kHeader + "@@ -2 +1,0 @@\n-two\n" + kHeader + "@@ -1,0 +2 @@\n+2\n");
  for (const char* at_hand : {"one\ntwo\nthree\n", "one\n2\nthree\n"}) {
    INFO(patch << at_hand);
    const std::optional<FileVersions> versions = Recover(at_hand, patch);
    REQUIRE(versions);
    CHECK(versions->before == "one\ntwo\nthree\n");
    CHECK(versions->after == "one\n2\nthree\n");
  }
}

TEST_CASE("a hunk that has moved applies only if it fits in one place") {
  CHECK(Recover("zero\r\none\r\ntwo\r\nthree\r\n", kHeader + kHunk)->after ==
        "zero\none\n2\nthree\n");
  CHECK_FALSE(Recover("zero\none\ntwo\nthree\none\ntwo\nthree\n", kHeader + kHunk));
  CHECK_FALSE(Recover("one\ndeux\nthree\n", kHeader + kHunk));
}

TEST_CASE("an addition that repeats its context is not applied twice") {
  const std::string patch = kHeader + "@@ -1,2 +1,4 @@\n a\n+b\n+c\n b\n";
  CHECK(Recover("a\nb\nc\nb\n", patch)->before == "a\nb\n");
  CHECK(Recover("a\nb\n", patch)->after == "a\nb\nc\nb\n");
}

TEST_CASE("a patch can create a file and delete one") {
  const std::string creation = "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+one\n";
  CHECK(Recover(std::nullopt, creation)->after == "one\n");
  CHECK_FALSE(Recover("one\n", creation)->before);
  const std::string deletion = "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n";
  CHECK(Recover(std::nullopt, deletion)->before == "one\n");
  CHECK_FALSE(Recover("one\n", deletion)->after);
}

TEST_CASE("a copy and a rename start from the file as it was before their commit") {
  const std::string patch = "diff --git a/f b/f\n" + kHeader + kHunk +
                            "diff --git a/f b/g\ncopy from f\ncopy to g\n"
                            "diff --git a/h b/i\nrename from h\nrename to i\n";
  const FileContents before{{"f", "one\ntwo\nthree\n"}, {"g", {}}, {"h", "x"}, {"i", {}}};
  const FileContents after{
      {"f", "one\n2\nthree\n"}, {"g", "one\ntwo\nthree\n"}, {"h", {}}, {"i", "x"}};
  for (const FileContents& given : {before, after}) {
    const PatchedFiles files = RecoverAll(given, patch);
    CHECK(files.before == before);
    CHECK(files.after == after);
  }
}

TEST_CASE("a diff that a commit message quotes is not part of the patch") {
  const std::string patch = "From " + std::string(40, 'a') + " Mon Sep 17 00:00:00 2001\n\n" +
                            "--- a/other\n+++ b/other\n---\n f | 2 +-\n\ndiff --git a/f b/f\n" +
                            kHeader + kHunk;
  const std::vector<FilePatch> files = ParseUnifiedDiff(patch, "p");
  REQUIRE(files.size() == 1);
  CHECK(files[0].path() == "f");
}

TEST_CASE("git's quoted names and renames and binary files are read") {
  const std::vector<FilePatch> files = ParseUnifiedDiff(
      "diff --git a/x b/longer\nrename from x\nrename to longer\n"
      "diff --git a/o p.pb b/o p.pb\nBinary files a/o p.pb and b/o p.pb differ\n"
      "diff --git \"a/\\303\\251\" \"b/\\303\\251\"\n--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n" +
          kHunk,
      "p");
  REQUIRE(files.size() == 3);
  CHECK((files[0].move == FilePatch::Move::kRename && files[0].old_path == "x" &&
         files[0].new_path == "longer"));
  CHECK((files[1].omission == FilePatch::Omission::kDiffers && files[1].new_path == "o p.pb"));
  CHECK(files[2].new_path == "\xc3\xa9");
}

TEST_CASE("a damaged patch is refused with its line") {
  CHECK(PatchError(kHeader + "@@ -1,3 +1,3 @@\n one\n") ==
        "p:4: the patch is cut off inside a hunk");
  CHECK(PatchError(kHeader + kHunk + "+four\n") == "p:8: the hunk is longer than its header says");
  CHECK(PatchError(kHeader + "@@ -1,9 +1,9 @@\n one\n" + kHunk) ==
        "p:5: the hunk is shorter than its header says");
  CHECK(PatchError(kHeader + "@@ -x +1 @@\n") == "p:3: a malformed hunk header");
  CHECK(PatchError(kHunk) == "p:1: a hunk with no file header");
  CHECK(PatchError(kHeader) == "p:2: a file header with no hunk; is the patch cut off?");
  CHECK(PatchError(kHeader + "@@@ -1 -1 +1 @@@\n") ==
        "p:3: a combined diff of a merge; diff against one parent");
}

}  // namespace opcompat
