# find_package(tripcast) gives the target tripcast::tripcast. Its paths follow from where this file is, since a wheel
# does not know where it will be installed.
include(CMakeFindDependencyMacro)
find_dependency(nlohmann_json)

if(NOT TARGET tripcast::tripcast)
  cmake_path(SET tripcast_prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../..)
  add_library(tripcast::tripcast SHARED IMPORTED)
  set_target_properties(tripcast::tripcast PROPERTIES
    IMPORTED_LOCATION ${tripcast_prefix}lib/libtripcast.so
    INTERFACE_INCLUDE_DIRECTORIES ${tripcast_prefix}include/tripcast
    INTERFACE_COMPILE_FEATURES cxx_std_23
    INTERFACE_LINK_OPTIONS LINKER:-rpath-link,${tripcast_prefix}lib
    INTERFACE_LINK_LIBRARIES nlohmann_json::nlohmann_json)
endif()
