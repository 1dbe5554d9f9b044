opcompat_library(runtime opcompat::graph)
