# rattler-build build --recipe recipe
package:
  name: tripcast
  version: 0.1.0

source:
  path: ..

build:
  script:
    content: CMAKE_GENERATOR=Ninja ${{ PYTHON }} -m pip install . --no-build-isolation --no-deps -v
    env:  # the build fetches ECharts, and would otherwise lose the user's settings for a mirror
      NPM_CONFIG_USERCONFIG: ${{ env.get("HOME") }}/.npmrc
      NODE_EXTRA_CA_CERTS: ${{ env.get("NODE_EXTRA_CA_CERTS", default="") }}

requirements:
  build:
    - gcc_linux-64 16.*
    - gxx_linux-64 16.*
    - sysroot_linux-64 2.28.*
    - cmake >=4.4
    - ninja
    - nodejs 26.*
  host:
    - python 3.12.*
    - pip
    - scikit-build-core
    - nanobind >=2.12
    - holidays
    - pyarrow >=25  # so that HDF5 is one that installs beside it
    - libduckdb 1.5.1.*
    - uchardet
    - libiconv
    - libarchive >=3.8
    - zlib
    - liblightgbm 4.7.* cpu*
    - onednn 3.13.* omp*
    - _openmp_mutex * *_llvm
    - eigen 5.*
    - libhwy >=1.4
    - libgdal-core 3.13.*
    - geos >=3.14
    - proj >=9.9
    - sqlite >=3.50
    - hdf5 >=2
    - highfive >=3.3
    - libprotobuf 7.35.*
    - libboost-headers >=1.91
    - libcurl >=8.23
    - cli11 >=2.7
    - nlohmann_json >=3.12
    - tzdata
  run:
    - python
    - pyarrow >=25
    - libduckdb 1.5.1.*
    - liblightgbm 4.7.* cpu*
    - onednn 3.13.* omp*
    - _openmp_mutex * *_llvm
    - sqlite >=3.50  # or the solver takes one too old for GDAL
    - uchardet
    - nlohmann_json >=3.12
    - tzdata

tests:
  - script:
      - tripcast demo
      - python -c "import tripcast"

about:
  summary: Transport forecasts from the data that a city already collects
  license: MIT
  license_file: LICENSE
