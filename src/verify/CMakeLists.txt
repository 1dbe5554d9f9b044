opcompat_library(verify opcompat::source opcompat::runtime Boost::headers)
