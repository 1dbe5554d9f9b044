opcompat_library(policy opcompat::compat)
