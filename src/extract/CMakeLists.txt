opcompat_library(extract opcompat::registry)
