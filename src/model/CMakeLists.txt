opcompat_library(model opcompat::coverage opcompat::source)
