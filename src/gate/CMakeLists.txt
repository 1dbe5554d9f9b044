opcompat_library(gate opcompat::source)
