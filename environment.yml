# The toolchain that ./dev creates when the machine has none.
name: nvptx-passes
channels:
  - conda-forge
dependencies:
  - llvmdev=22
  - clangxx=22
  - clangdev=22
  - clang-tools=22
  - compiler-rt=22
  - lit
  - cmake
  - ninja
  - make
  - git
  - ccache
  - zlib
  - zstd
  - zstd-static
  - pip
  - lz4-c
  - cuda-version=12.9
  - cuda-nvcc-impl
  - cuda-cuobjdump
  - cuda-nvdisasm
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cupti-dev
  - cuda-driver-dev
  - cuda-crt-dev_linux-64
  - libcurand-dev
  - ruff
  - mypy
  - shellcheck
