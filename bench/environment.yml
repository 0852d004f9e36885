# The peers that the benchmarks time tripcast against.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch=*=cpu_generic*  # the OpenBLAS build: about twice as fast as the MKL one on AMD processors
  - movingpandas
  - pyarrow
  - time
  - nginx
  - wrk
