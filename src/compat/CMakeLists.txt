opcompat_library(compat opcompat::registry)
