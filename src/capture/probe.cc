#include "capture/probe.h"

#include "base/file.h"
#include "base/installation.h"
#include "pbtxt/text_reader.h"

namespace opcompat {

pb::GraphDef ReadProbeGraph(const std::string& file_name) {
  const std::string path = BundledFile("capture/" + file_name);
  pb::GraphDef graph;
  ParseText(ReadFile(path), path, graph);
  return graph;
}

pb::AttrValue& ProbeAttr(pb::NodeDef& node, const std::string& name) {
  for (pb::AttrEntry& attr : *node.mutable_attr()) {
    if (attr.key() == name) return *attr.mutable_value();
  }
  pb::AttrEntry& attr = *node.add_attr();
  attr.set_key(name);
  return *attr.mutable_value();
}

pb::NodeDef& FunctionBodyOf(pb::GraphDef& graph) {
  return *graph.mutable_library()->mutable_function(0)->mutable_node_def(0);
}

}  // namespace opcompat
