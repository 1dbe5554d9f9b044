#pragma once

#include <functional>
#include <set>
#include <string>

#include "convert/plan/node_change.h"

// tf.custom_gradient saves a function for each gradient, which only training uses.
namespace opcompat {

class SavedGradients {
 public:
  // `libraries` are the graph's function libraries in the wire format.
  SavedGradients(const Graph& graph, std::vector<std::string_view> libraries);

  // Drops each gradient that needs a function for which `is_in_the_way` holds. It is asked only
  // about functions that serve nothing but gradients. Returns the number of gradients.
  std::size_t DropThoseThatNeed(const std::function<bool(int body)>& is_in_the_way);

  // Whether the function captures a tensor of another function, which old loaders cannot rebuild.
  bool CapturesTensor(int body) const;
  bool IsDropped(int body) const { return dropped_.contains(body); }

  // Removes the dropped gradients' entries from the library and from `objects`. The saved objects
  // keep their positions, since the checkpoint and Keras's metadata refer to those.
  void Edit(FileEdits& edits, pb::SavedObjectGraph& objects) const;

 private:
  struct Gradient {
    std::string_view entry{};
    int body = kNowhere;
  };

  std::set<int> ReachedFrom(std::vector<int> bodies) const;
  std::vector<int> OtherRoots() const;

  const Graph& graph_;
  std::vector<std::string_view> libraries_;
  std::vector<Gradient> gradients_;
  std::set<int> capturing_, dropped_;
};

}  // namespace opcompat
