# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
NVCC = nvcc
LINK = nvcc
FLAGS = -O2 -arch=sm_90

stats: main.o mean.o skew.o
	$(LINK) $(FLAGS) $^ -o $@

%.o: %.cu stats.cuh
	$(NVCC) $(FLAGS) -c $< -o $@
