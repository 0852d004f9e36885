cmake_minimum_required(VERSION 4.0)
project(tripcast VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF) # or CMake leaves out -std, and clang-tidy parses C++17
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/realtime.cmake)
add_realtime_messages(tripcast_realtime)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wold-style-cast -Wfloat-conversion -Wnon-virtual-dtor -Woverloaded-virtual
  -Wimplicit-fallthrough -Wformat=2
  -Wno-missing-field-initializers # designated initialisers leave defaults out on purpose
  -fno-math-errno -fno-semantic-interposition)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/main\\.cpp$")
add_library(tripcast_engine STATIC ${engine_sources})
target_include_directories(tripcast_engine PUBLIC src)
target_compile_definitions(tripcast_engine PRIVATE TRIPCAST_VERSION="${PROJECT_VERSION}" EIGEN_DONT_PARALLELIZE)
target_link_libraries(tripcast_engine PUBLIC nlohmann_json::nlohmann_json PRIVATE tripcast_dependencies tripcast_realtime)
set(common_headers <algorithm> <chrono> <filesystem> <format> <functional> <map> <span> <nlohmann/json.hpp>)
target_precompile_headers(tripcast_engine PRIVATE ${common_headers})
embed_assets(tripcast_engine)

add_executable(tripcast src/cli/main.cpp)
target_link_libraries(tripcast PRIVATE tripcast_engine)

foreach(name simulate lstm_latency)
  add_executable(tripcast_${name} bench/${name}.cpp)
  target_link_libraries(tripcast_${name} PRIVATE tripcast_engine)
endforeach()

include(CTest)
if(BUILD_TESTING)
  find_package(GTest CONFIG REQUIRED)
  include(GoogleTest)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(tripcast_tests ${test_sources})
  target_include_directories(tripcast_tests PRIVATE tests)
  target_compile_definitions(tripcast_tests PRIVATE TRIPCAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(tripcast_tests PRIVATE -O0) # the engine does the work; this halves the build
  target_link_libraries(tripcast_tests PRIVATE tripcast_engine GTest::gmock GTest::gtest_main)
  target_precompile_headers(tripcast_tests PRIVATE ${common_headers} <gmock/gmock.h>)
  gtest_discover_tests(tripcast_tests DISCOVERY_MODE PRE_TEST)
endif()
