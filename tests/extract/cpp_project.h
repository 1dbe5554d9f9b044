#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/temp_folder.h"
#include "base/text.h"
#include "extract/extract.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {

// C++ files in a temporary folder, which findings name by their paths from it.
class CppProject : public SourceTree {
 public:
  CppProject() { folder_.Write(".git/HEAD", ""); }
  explicit CppProject(const std::string& text) : CppProject() { Add("ops.cc", text); }

  // A file to read.
  void Add(const std::string& path, const std::string& text) {
    sources_.files.push_back(Put(path, text));
  }
  // One that is only there to be included.
  Path Put(const std::string& path, const std::string& text) const {
    return std::filesystem::canonical(folder_.Write(path, text));
  }
  void Include(const std::string& folder) { sources_.include_folders.push_back(root() / folder); }
  void Define(const std::string& define) { sources_.defines.push_back(define); }

  Path root() const { return std::filesystem::canonical(folder_.path()); }
  std::string Display(const Path& path) const override { return path.lexically_relative(root()); }

  const CppSources& sources() const { return sources_; }
  ExtractedOps Ops() const { return ExtractOps(sources_, dtypes_); }
  ExtractedKernels Kernels() const { return ExtractKernels(sources_, dtypes_); }

  // Each op's name and attrs: "A(n: int, T: type) B()".
  std::string Signatures() const {
    std::vector<std::string> ops;
    for (const OpEntry& op : Ops().ops) {
      std::vector<std::string> attrs;
      for (const pb::AttrDef& attr : op.def->attr()) attrs.push_back(DescribeAttr(attr));
      ops.push_back(op.name() + "(" + Join(attrs, ", ") + ")");
    }
    return Join(ops, " ");
  }

 private:
  TempFolder folder_;
  CppSources sources_{*this};
  BuildDtypes dtypes_{
      {{"NumberTypes", {pb::DT_FLOAT, pb::DT_COMPLEX64}}, {"QuantizedTypes", {pb::DT_QINT8}}}};
};

// "path:line rule op subject" for each, a line each.
inline std::string Outline(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    const std::string line = Join(
        {ToString(finding.location), std::string(finding.rule->id), finding.op, finding.subject},
        " ");
    text += std::string(Trim(line)) + "\n";
  }
  return text;
}

}  // namespace opcompat
