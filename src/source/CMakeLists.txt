opcompat_library(source opcompat::extract opcompat::history opcompat::release opcompat::runtime)
