# Every library comes from environment.yml.
set(Python_FIND_STRATEGY LOCATION)
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
cmake_path(SET python_prefix NORMALIZE ${Python_STDLIB}/../..)
list(APPEND CMAKE_PREFIX_PATH ${python_prefix}) # for pip, in an environment that is not activated
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_library(hdf5_library hdf5 REQUIRED)
find_library(dnnl_library dnnl REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(tripcast_dependencies INTERFACE)
target_link_libraries(tripcast_dependencies INTERFACE
  CLI11::CLI11 Eigen3::Eigen hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

foreach(name duckdb _lightgbm uchardet iconv archive z curl)
  find_library(${name}_library ${name} REQUIRED)
  target_link_libraries(tripcast_dependencies INTERFACE ${${name}_library})
endforeach()

# The program finds the environment's libraries, its C++ runtime included, with nothing activated.
cmake_path(GET duckdb_library PARENT_PATH library_folder)
add_link_options(LINKER:-rpath,${library_folder} LINKER:-rpath-link,${library_folder}
  LINKER:--disable-new-dtags LINKER:--as-needed)
