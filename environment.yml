name: tripcast
channels:
  - conda-forge
dependencies:
  # toolchain
  - gxx_linux-64=16
  - sysroot_linux-64=2.28
  - cmake>=4.4
  - ninja
  # tables
  - libduckdb=1.5.1  # libduckdb-devel would pull this back to 1.0
  - uchardet
  - libiconv
  - libarchive>=3.8
  - zlib
  # models and maths
  - liblightgbm=4.7.*=cpu*
  - onednn=3.13.*=omp*
  - _openmp_mutex=*=*_llvm  # GNU's runtime spins, so two jobs on the same cores would each run twenty times slower
  - eigen=5
  - libhwy>=1.4
  # zones and matrices
  - libgdal-core=3.13
  - geos>=3.14
  - proj>=9.9
  - sqlite>=3.50  # without this floor the solver takes 3.32 beside libsqlite 3.54
  - minizip<4.2  # 4.2.2 overwrites gtest's files
  - hdf5>=2
  - highfive>=3.3
  # feeds
  - libprotobuf=7.35
  - libboost-headers>=1.91
  - libcurl>=8.23
  # application
  - cli11>=2.7
  - nlohmann_json>=3.12
  - tzdata
  # the Python module, and the tables that it exchanges
  - python=3.12  # the newest for which the latest pyarrow and pyproj are both built
  - nanobind>=2.12
  - scikit-build-core
  - pip
  - pyarrow>=25
  - pandas>=3
  - polars
  - geopandas-base
  - pyproj
  - distributed
  # build-time data: the holiday table and the chart library
  - holidays
  - nodejs=26
  # tests and linters
  - gtest>=1.18
  - clang-tools=22
  - clang-22  # clang-tidy needs its built-in headers
  - pytest
  - ruff
  - mypy
