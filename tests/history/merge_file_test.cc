#include "history/merge/merge_file.h"

#include <boost/algorithm/string/replace.hpp>

#include "history/merge/conflict_text.h"
#include "support/catch.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

MergedFile MergeAs(OpFileKind kind, const Versions<std::string>& texts,
                   const std::string& path = "file") {
  MergedFile merged = MergeOpFile({path, kind, texts}, {}, OpListReader());
  CHECK(
      MergeOpFile({path, kind, {texts.base, texts.theirs, texts.ours}}, {}, OpListReader()).bytes ==
      merged.bytes);
  return merged;
}

MergedFile MergeHistories(const Versions<std::string>& texts) {
  return MergeAs(OpFileKind::kHistory, texts);
}

std::string FloatOp(const std::string& name, const std::string& more_dtypes = "",
                    const std::string& more_fields = "") {
  return SampleOp(name, "DT_FLOAT" + more_dtypes, more_fields);
}

constexpr char kAttrK[] = "attr { name: 'k' type: 'int' default_value { i: 1 } }";

}  // namespace

TEST_CASE("a history in which both sides change an op ends with both changes") {
  const std::string base = FloatOp("A"), ours = FloatOp("A", ", DT_HALF"),
                    theirs = FloatOp("A", "", kAttrK);
  const MergedFile merged = MergeHistories({base, base + ours, base + theirs});
  CHECK(merged.entry_count == 4);
  CHECK(merged.bytes.starts_with(base));
  CHECK(merged.bytes.ends_with(FloatOp("A", ", DT_HALF", kAttrK)));
  CHECK(merged.combined == std::vector<std::string>{"A"});
}

TEST_CASE("an entry that both sides add is kept once") {
  const std::string base = FloatOp("A"), picked = base + FloatOp("A", "", kAttrK);
  const std::string later = picked + FloatOp("A", ", DT_HALF", kAttrK);
  CHECK(MergeHistories({base, picked, later}).bytes == later);
}

TEST_CASE("entries that one side deleted on purpose stay deleted") {
  const std::string wide = FloatOp("A", ", DT_HALF"), narrow = FloatOp("A");
  const MergedFile merged =
      MergeHistories({wide + FloatOp("B"), narrow, wide + FloatOp("B") + FloatOp("C")});
  CHECK(merged.bytes == narrow + FloatOp("C"));
  CHECK(merged.shortened == std::vector<std::string>{"A", "B"});

  const std::string extended = wide + FloatOp("A", ", DT_HALF", kAttrK);
  CHECK_CONTAINS(MergeHistories({wide, narrow, extended}).collisions.at(0).message,
                 "breaks an entry that the other side adds: T no longer allows half");
  CHECK(MergeHistories({wide, "", extended}).collisions.at(0).message ==
        "one side removes the op, and the other changes it");
}

TEST_CASE("a merge keeps comments, layout, line ends and the names that only a fork knows") {
  const auto saved = [](const std::string& text) {
    return "\xef\xbb\xbf" + boost::replace_all_copy(text, "\n", "\r\n");
  };
  const std::string a = "op { name: 'A' }  # first\n",
                    b = "\n# ours\n\top <name:'B' own_field: 3>\n";
  const std::string c = "# theirs\nop { name: 'C' input_arg { name: 'x' type: DT_POSIT8 } }";
  CHECK(MergeHistories({saved("# top\n" + a), saved("# top\n# more\n" + a + b),
                        saved("# new\n# top\n" + a + c)})
            .bytes == saved("# new\n# top\n# more\n" + a + b + c + "\n"));
}

TEST_CASE("a separator that follows a comment does not outlive its entry") {
  const std::string b = "# b, c\n;op { name: 'B' }\n";
  CHECK(MergeAs(OpFileKind::kList,
                {FloatOp("A") + b, "op { name: 'B' }\n", FloatOp("A") + "# more\n" + b})
            .bytes == "# more\nop { name: 'B' }\n");
}

TEST_CASE("a list that is not sorted keeps its order") {
  const auto list = [](std::string_view names) {
    std::string text;
    for (const char name : names) text += FloatOp({name});
    return text;
  };
  CHECK(MergeAs(OpFileKind::kList, {list("ZMA"), list("ZYMA"), list("ZAB")}).bytes == list("ZYAB"));
}

TEST_CASE("a list takes one side's description and the other's signature") {
  const std::string summary = "summary: 'Doubles.'";
  CHECK(MergeAs(OpFileKind::kList,
                {FloatOp("A"), FloatOp("A", "", summary), FloatOp("A", ", DT_HALF")})
            .bytes == FloatOp("A", ", DT_HALF", summary));
}

TEST_CASE("a list that has one op twice is still a list for the other ops") {
  const std::string twice = FloatOp("Z") + FloatOp("Z", ", DT_HALF");
  CHECK(MergeAs(OpFileKind::kList, {FloatOp("A") + twice, FloatOp("A", ", DT_HALF") + twice,
                                    FloatOp("A", "", kAttrK) + twice})
            .bytes == FloatOp("A", ", DT_HALF", kAttrK) + twice);
}

TEST_CASE("binary files are merged too") {
  const auto binary = [](const std::string& text) {
    pb::OpList list;
    for (const OpEntry& entry : OpListReader().Read(text, "text")) *list.add_op() = *entry.def;
    return ToBinary(list);
  };
  const std::string a = FloatOp("A"), b = FloatOp("B"), c = FloatOp("C");
  CHECK(MergeAs(OpFileKind::kHistory, {binary(b), binary(b + c), binary(a + b)}, "h.pb").bytes ==
        binary(a + b + c));
}

TEST_CASE("a file that may be a history does not lose an entry by being taken for a list") {
  const Versions<std::string> texts{"", FloatOp("A"), FloatOp("A", ", DT_HALF")};
  CHECK(MergeAs(OpFileKind::kList, texts).bytes == texts.theirs);
  CHECK(MergeHistories(texts).bytes == texts.ours + texts.theirs);
  CHECK_CONTAINS(MergeAs(OpFileKind::kUnknown, texts).collisions.at(0).message, "%P");
}

TEST_CASE("a version that cannot be read is named with its line") {
  CHECK_CONTAINS(ErrorOf([] { MergeHistories({"", "", "op {\n  name: }"}); }), "theirs:file:2:");
}

TEST_CASE("the versions of a conflict are read from its markers") {
  const Versions<std::string> two =
      VersionsInConflictedText("a\n<<<<<<< x\nb\n=======\nc\n>>>>>>> y\nd", "f");
  CHECK(std::tie(two.base, two.ours, two.theirs) == std::tuple("", "a\nb\nd\n", "a\nc\nd\n"));
  CHECK(VersionsInConflictedText("<<<<<<<\n|||||||\no\n=======\n>>>>>>>\n", "f").base == "o\n");
  CHECK_CONTAINS(ErrorOf([] { VersionsInConflictedText("a\n<<<<<<<\n=======\n", "f"); }),
                 "f:2:1: this conflict has no end");
  CHECK_CONTAINS(ErrorOf([] { VersionsInConflictedText("<<<<<<<\n>>>>>>>\n", "f"); }),
                 "f:2:1: this conflict marker is out of place");
}

}  // namespace opcompat
