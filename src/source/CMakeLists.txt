opcompat_library(source opcompat::history)
