opcompat_library(kernels opcompat::registry Eigen3::Eigen nlohmann_json::nlohmann_json)
