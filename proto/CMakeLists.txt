file(GLOB schemas CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.proto")
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

add_library(opcompat_proto STATIC)
add_library(opcompat::proto ALIAS opcompat_proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM stem)
  set(outputs "${generated}/proto/${stem}.pb.cc" "${generated}/proto/${stem}.pb.h")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I "${PROJECT_SOURCE_DIR}" --cpp_out "${generated}" "${schema}"
    DEPENDS ${schemas}
    VERBATIM)
  target_sources(opcompat_proto PRIVATE ${outputs})
endforeach()
# Generated files define the same static names, so they cannot compile together.
set_target_properties(opcompat_proto PROPERTIES UNITY_BUILD OFF)
target_include_directories(opcompat_proto SYSTEM PUBLIC "${generated}")
target_link_libraries(opcompat_proto PUBLIC protobuf::libprotobuf)
