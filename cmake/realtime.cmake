# The GTFS-Realtime messages, on protobuf's small C runtime: the C++ one would add some eighty libraries to every start.
# They are generated while configuring, so that clang-tidy finds them without a build.
function(add_realtime_messages target)
  set(folder ${PROJECT_BINARY_DIR}/realtime)
  set(schema ${PROJECT_SOURCE_DIR}/src/io/gtfs_realtime.proto)
  file(MAKE_DIRECTORY ${folder})
  find_program(PROTOC protoc REQUIRED)
  find_library(upb_library upb REQUIRED)
  find_library(utf8_range_library utf8_range REQUIRED)
  execute_process(
    COMMAND ${PROTOC} -I ${PROJECT_SOURCE_DIR}/src/io --upb_out=${folder} --upb_minitable_out=${folder} ${schema}
    COMMAND_ERROR_IS_FATAL ANY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema})

  cmake_path(GET upb_library PARENT_PATH libraries)
  add_library(${target} STATIC ${folder}/gtfs_realtime.upb_minitable.c)
  target_include_directories(${target} SYSTEM PUBLIC ${folder} ${libraries}/../include)
  target_link_libraries(${target} PUBLIC ${upb_library} ${utf8_range_library})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF COMPILE_WARNING_AS_ERROR OFF)
endfunction()
