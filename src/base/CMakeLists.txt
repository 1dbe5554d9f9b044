opcompat_library(base fmt::fmt-header-only Boost::headers Threads::Threads)
