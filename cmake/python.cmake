# The package, in build/python: its own files, the native module, and the functions written from the declarations.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/tripcast)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS src/python/module.cpp)
target_link_libraries(_native PRIVATE tripcast_engine)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/../../..)
set_target_properties(nanobind-static PROPERTIES
  COMPILE_OPTIONS "-fno-strict-aliasing;-w" EXPORT_COMPILE_COMMANDS OFF)

file(GLOB python_files CONFIGURE_DEPENDS python/tripcast/*.*)
add_custom_command(
  OUTPUT ${package}/_single.py
  COMMAND ${CMAKE_COMMAND} -E copy ${python_files} ${package}
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/python_functions.py $<TARGET_FILE:tripcast> ${package}
  DEPENDS tripcast _native ${python_files} scripts/python_functions.py
  COMMENT "Writing the Python functions")
add_custom_target(python_package ALL DEPENDS ${package}/_single.py)
