#pragma once

#include <deque>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/passes/pass.h"
#include "model/verdict.h"

namespace opcompat {

// What a report needs to know about a model of any format.
struct ModelOutline {
  std::string label{};
  // "a SavedModel with 120 nodes and 4 functions".
  std::string description{};
  bool is_saved_model = false;
  // The tags of each of Model::graphs.
  std::vector<std::vector<std::string>> tags{};
};

// Judges one model, of any format, against any number of runtimes.
class VerdictSource {
 public:
  virtual ~VerdictSource() = default;
  virtual ModelOutline Outline() const = 0;
  virtual ModelVerdict Against(const Target& target) = 0;
};

// Judges a TensorFlow model by running every pass over each of its graphs.
// An op signature that several runtimes share is judged only once, so the targets must outlive the
// judge.
class ModelJudge : public VerdictSource {
 public:
  // One graph, with all that is known about it.
  struct JudgedGraph {
    JudgedGraph(const Model& model, std::size_t position, const Target* named, Targets& targets);

    // In Model::graphs.
    std::size_t position;
    GraphIndex index;
    Producer producer;
    LayoutCache layouts;
    GraphShapes shapes;
    PassContext context;
    std::vector<std::unique_ptr<Pass>> passes;
  };

  // `producer` has the ops that the model was written with. It is null if the user did not name
  // them. If there are `tags`, only the meta graph that has exactly those is judged, and it is an
  // error if there is none.
  ModelJudge(const Model& model, const Target* producer, Targets& targets,
             const std::set<std::string>& tags = {});

  const Model& model() const { return model_; }
  std::deque<JudgedGraph>& graphs() { return graphs_; }

  ModelOutline Outline() const override;
  ModelVerdict Against(const Target& target) override;

 private:
  const Model& model_;
  std::deque<JudgedGraph> graphs_;
  // True if no tags were named, and the SavedModel lacks those that a server asks for by default.
  bool lacks_default_tags_;
};

// Returns the tags as --tags takes them: "serve,gpu".
std::string DescribeTags(const Graph& graph);

}  // namespace opcompat
