opcompat_library(lite opcompat::capture opcompat::model opcompat::tflite_schema)
