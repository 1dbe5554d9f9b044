// Does what run-models does, for the loader `serving`. It is linked against a TensorFlow release.

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <sstream>

#include "tensorflow/cc/saved_model/loader.h"
#include "tensorflow/core/framework/tensor.h"
#include "tensorflow/core/public/version.h"

namespace tf = tensorflow;

tf::Tensor ZerosLike(const tf::TensorInfo& info) {
  tf::TensorShape shape;
  for (const auto& dim : info.tensor_shape().dim()) shape.AddDim(dim.size() < 0 ? 2 : dim.size());
  tf::Tensor tensor(info.dtype(), shape);
  if (info.dtype() != tf::DT_STRING) std::memset(tensor.data(), 0, tensor.TotalBytes());
  return tensor;
}

std::string OutcomeOf(const std::string& path, std::istringstream tag_list) {
  const auto fails = [&](const tf::Status& status) {
    if (!status.ok()) std::cerr << "Error of " << path << " serving " << status.ToString() << "\n";
    return !status.ok();
  };
  std::unordered_set<std::string> tags;
  for (std::string tag; std::getline(tag_list, tag, ',');) tags.insert(tag);
  tf::SavedModelBundle bundle;
  if (fails(tf::LoadSavedModel({}, {}, path, tags, &bundle))) return "fails-to-load";
  for (const auto& [name, signature] : bundle.meta_graph_def.signature_def()) {
    if (name.rfind("__saved_model", 0) == 0) continue;
    std::vector<std::pair<std::string, tf::Tensor>> feeds;
    for (const auto& [key, x] : signature.inputs()) feeds.emplace_back(x.name(), ZerosLike(x));
    std::vector<std::string> fetches;
    for (const auto& [key, y] : signature.outputs()) fetches.push_back(y.name());
    std::vector<tf::Tensor> results;
    if (fails(bundle.session->Run(feeds, fetches, {}, &results))) return "fails-to-run";
  }
  return "runs";
}

int main() {
  for (std::string path, tags;
       std::getline(std::cin, path, '\t') && std::getline(std::cin, tags);) {
    const std::string row = path + "\t" + tags + "\t" + TF_VERSION_STRING + "\tserving\t";
    if (fork() == 0) {
      std::cout << row + OutcomeOf(path, std::istringstream(tags)) << std::endl;
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (status != 0) std::cout << row << "crashes" << std::endl;
  }
}
