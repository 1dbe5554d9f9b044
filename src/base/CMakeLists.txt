opcompat_library(base fmt::fmt Boost::headers Threads::Threads)
