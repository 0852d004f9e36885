name: tripcast
channels:
  - conda-forge
dependencies:
  # toolchain
  - gxx_linux-64=16
  - sysroot_linux-64=2.28
  - cmake>=4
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
  # application
  - cli11>=2.7
  - nlohmann_json>=3.12
  - tzdata
  # build-time data: the holiday table and the chart library
  - python=3.12
  - holidays
  - nodejs>=22
  # tests and linters
  - gtest>=1.17
  - clang-tools=22
  - clang-22  # clang-tidy needs its built-in headers
  - ruff
  - mypy
