opcompat_library(registry opcompat::pbtxt)
