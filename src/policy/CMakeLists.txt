opcompat_library(policy opcompat::compat opcompat::coverage)
