opcompat_library(history opcompat::compat opcompat::release)
