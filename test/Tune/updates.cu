// A struct that is changed in part is stored whole, as it was written.
// REQUIRES: hook
// RUN: %clang --offload-arch=sm_90 --cuda-device-only -O3 -S %s -o - | tee %t | FileCheck %s
// RUN: %ptxas-verify < %t

// CHECK-LABEL: .entry invert(
// CHECK-NOT: st.global
// CHECK: st.global.b32
// CHECK-NOT: st.global
extern "C" __global__ void invert(uchar4 *Pixels) {
  uchar4 Pixel = Pixels[threadIdx.x];
  Pixel.x = 255 - Pixel.x;
  Pixel.y = 255 - Pixel.y;
  Pixel.z = 255 - Pixel.z;
  Pixels[threadIdx.x] = Pixel;
}

// Another thread may be writing the fourth byte.
// CHECK-LABEL: .entry fields(
// CHECK-NOT: st.global.b32
extern "C" __global__ void fields(uchar4 *Pixels) {
  uchar4 &Pixel = Pixels[threadIdx.x];
  Pixel.x = 255 - Pixel.x;
  Pixel.y = 255 - Pixel.y;
  Pixel.z = 255 - Pixel.z;
}

// CHECK-LABEL: .entry inLoop(
// CHECK-NOT: st.global
// CHECK: st.global.b32
// CHECK-NOT: st.global
extern "C" __global__ void inLoop(uchar4 *Pixels, unsigned char Gain) {
  uchar4 Pixel = Pixels[threadIdx.x];
  for (int Channel = 0; Channel != 3; ++Channel)
    reinterpret_cast<unsigned char *>(&Pixel)[Channel] *= Gain;
  Pixels[threadIdx.x] = Pixel;
}
