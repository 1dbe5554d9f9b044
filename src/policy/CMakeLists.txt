opcompat_library(policy opcompat::coverage opcompat::gate tomlplusplus::tomlplusplus)
