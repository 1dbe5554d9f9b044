opcompat_library(kernels opcompat::registry Eigen3::Eigen nlohmann_json::nlohmann_json)
# As one file the kernels take 1.3 GiB to compile, and more with debug information.
set_target_properties(opcompat_kernels PROPERTIES UNITY_BUILD_BATCH_SIZE 25)
