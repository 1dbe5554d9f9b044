opcompat_library(graph opcompat::kernels)
