opcompat_library(pbtxt opcompat::base opcompat::proto)
