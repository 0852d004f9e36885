cmake_minimum_required(VERSION 4.4)
project(tripcast VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "tripcast needs GCC 16. ./run build installs it.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF) # or CMake leaves out -std, and clang-tidy parses C++17
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/realtime.cmake)
include(cmake/unity.cmake)
add_realtime_messages(tripcast_realtime)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wold-style-cast -Wfloat-conversion -Wnon-virtual-dtor -Woverloaded-virtual
  -Wimplicit-fallthrough -Wformat=2
  -Wno-missing-field-initializers # designated initialisers leave defaults out on purpose
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # takes a file of a unity build for a header
  -fno-math-errno -fno-semantic-interposition)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/(cli/main|python/.*|io/formats/.*|learn/onednn/.*)\\.cpp$")
add_library(tripcast_engine SHARED ${engine_sources})
set_target_properties(tripcast_engine PROPERTIES OUTPUT_NAME tripcast)
target_link_options(tripcast_engine PRIVATE LINKER:-Bsymbolic-functions)
target_include_directories(tripcast_engine PUBLIC src)
target_compile_definitions(tripcast_engine PUBLIC TRIPCAST_VERSION="${PROJECT_VERSION}" PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(tripcast_engine PUBLIC nlohmann_json::nlohmann_json PRIVATE tripcast_dependencies tripcast_realtime)
set(common_headers <algorithm> <chrono> <filesystem> <format> <functional> <map> <span> <nlohmann/json.hpp>)
target_precompile_headers(tripcast_engine PRIVATE ${common_headers})
compile_by_folder(tripcast_engine)
set_source_files_properties(src/learn/kernels.cpp src/io/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
embed_assets(tripcast_engine)

# These two are loaded on first use.
file(GLOB format_sources CONFIGURE_DEPENDS src/io/formats/*.cpp)
add_library(tripcast_formats MODULE ${format_sources})
target_link_libraries(tripcast_formats PRIVATE tripcast_engine GDAL::GDAL ${hdf5_library})
compile_by_folder(tripcast_formats)
add_library(tripcast_onednn MODULE src/learn/onednn/product.cpp)
target_link_libraries(tripcast_onednn PRIVATE tripcast_engine ${dnnl_library} OpenMP::OpenMP_CXX)
set_target_properties(tripcast_formats tripcast_onednn PROPERTIES INSTALL_RPATH $ORIGIN)

add_executable(tripcast src/cli/main.cpp)
target_link_libraries(tripcast PRIVATE tripcast_engine)
add_dependencies(tripcast tripcast_formats tripcast_onednn)

include(cmake/python.cmake)
include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
  foreach(name simulate lstm_latency)
    add_executable(tripcast_${name} bench/${name}.cpp)
    target_link_libraries(tripcast_${name} PRIVATE tripcast_engine)
  endforeach()

  find_package(GTest CONFIG REQUIRED)
  include(GoogleTest)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
  list(FILTER test_sources EXCLUDE REGEX /tests/fuzz/)
  add_executable(tripcast_tests ${test_sources})
  target_include_directories(tripcast_tests PRIVATE tests)
  target_compile_definitions(tripcast_tests PRIVATE TRIPCAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(tripcast_tests PRIVATE -O0) # the engine does the work; this halves the build
  target_link_libraries(tripcast_tests PRIVATE tripcast_engine GTest::gmock GTest::gtest_main)
  target_precompile_headers(tripcast_tests PRIVATE ${common_headers} <gmock/gmock.h>)
  compile_by_folder(tripcast_tests)
  gtest_discover_tests(tripcast_tests DISCOVERY_MODE PRE_TEST)

  add_executable(tripcast_fuzz EXCLUDE_FROM_ALL tests/fuzz/fuzz.cpp)
  target_compile_definitions(tripcast_fuzz PRIVATE TRIPCAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(tripcast_fuzz PRIVATE tripcast_engine -fsanitize=fuzzer)

  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${PROJECT_SOURCE_DIR}/tests/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TRIPCAST_BUILD=${PROJECT_BINARY_DIR}")

  # The server is tested from outside, with the official GTFS-Realtime client and a browser.
  find_program(NODE node REQUIRED)
  configure_file(tests/serve/package.json node/package.json COPYONLY)
  add_test(NAME serve.packages COMMAND ${NPM} install --no-audit --no-fund --no-package-lock WORKING_DIRECTORY node)
  set_tests_properties(serve.packages PROPERTIES FIXTURES_SETUP node)
  foreach(name replay live page)
    add_test(NAME serve.${name} COMMAND ${NODE} --test ${PROJECT_SOURCE_DIR}/tests/serve/${name}.test.mjs)
    set_tests_properties(serve.${name} PROPERTIES FIXTURES_REQUIRED node ENVIRONMENT TRIPCAST_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endif()
