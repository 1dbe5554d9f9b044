opcompat_library(policy opcompat::coverage opcompat::verify opcompat::gate opcompat::convert opcompat::lite tomlplusplus::tomlplusplus)
