opcompat_library(model opcompat::coverage opcompat::graph opcompat::source)
