opcompat_library(verify opcompat::runtime Boost::headers)
