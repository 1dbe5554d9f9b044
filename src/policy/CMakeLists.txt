opcompat_library(policy opcompat::coverage opcompat::verify opcompat::gate tomlplusplus::tomlplusplus)
