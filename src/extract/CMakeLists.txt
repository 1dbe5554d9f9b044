opcompat_library(extract opcompat::release)
