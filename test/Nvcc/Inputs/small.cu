// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

extern "C" __global__ void scale(float *Data) {
  Data[0] = Data[1] / Data[2];
  Data[3] = sqrtf(Data[4]);
  Data[5] = Data[6] * Data[7] + Data[8];
  Data[9] = expf(Data[10]);
}

void launch(float *Data) { scale<<<1, 1>>>(Data); }
