opcompat_library(history opcompat::compat)
