opcompat_library(coverage opcompat::extract)
