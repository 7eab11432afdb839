// ptx-kernel takes a kernel's name as in the source, its symbol or a glob.
// REQUIRES: hook, ptxas
// DEFINE: %{device} = %clang -O2 -Werror -nocudainc -nocudalib --offload-arch=sm_80 --cuda-feature=+ptx80 --cuda-device-only -S %s
// RUN: capped() { %{device} -o %t.ptx -mllvm "-ptx-passes=$1,ptx-default" 2> %t.log && \
// RUN:   awk '/\.entry/ { name = $3 } /\.maxnreg/ { print name $2 }' %t.ptx | llvm-cxxfilt | sed 's/^void //; s/(.*(/=/' | xargs; }
// RUN: one() { capped "ptx-kernel<name=$1;registers=40>"; }
// RUN: for name in attn nn::attn 'at*' '*::attn<*>'; do one "$name" | grep -Fx 'nn::attn<1, float>=40 nn::attn<2, int>=40' || exit 1; done
// RUN: for name in 'attn<2, int>' 'attn%%3C2%%2Cint%%3E' 'attn<2,int>(int*)' _ZN2nn4attnILi2EiEEvPT0_; do one "$name" | grep -Fx 'nn::attn<2, int>=40' || exit 1; done
// RUN: one ::blur | grep -Fx 'blur=40 blur=40' && count 0 < %t.log
//
// The star of a pointer is no glob.
// RUN: one 'blur(float *)' | grep -Fx 'blur=40' && one 'blur(flo*)' | grep -x ''
//
// The longer of two names counts, in either order.
// RUN: capped 'ptx-kernel<name=attn<2,int>;registers=48>,ptx-kernel<name=attn;registers=40>' | grep -Fx 'nn::attn<1, float>=40 nn::attn<2, int>=48'
//
// A name that matches nothing warns once, and does not fail a build with
// -Werror: another file may have that kernel.
// RUN: one atn | grep -x '' && grep "warning: .*no kernel of .*kernel-names.cu is called 'atn'; did you mean 'attn'?" %t.log | count 1
// RUN: one 'nn::atn<2, int>' && grep -F "did you mean 'nn::attn<2, int>(int*)'?" %t.log
// RUN: one 'other;optional' && count 0 < %t.log
// RUN: %{device} -o %t.ptx -mllvm '-ptx-passes=ptx-kernel<name=blur;no-strides>' 2>&1 | grep 'ptx-kernel alone runs no pass'
// RUN: one ttn | grep -x '' && one n::attn | grep -x ''
//
// opt takes the same names.
// RUN: %{device} -emit-llvm -mllvm -ptx-passes= -o %t.ll
// RUN: %opt -S -mcpu=sm_80 -passes='ptx-kernel<name=attn;registers=40>' %t.ll | grep '"nvvm.maxnreg"="40"'
// RUN: %opt -S -passes='ptx-kernel<name=nothing;no-strides>' %t.ll 2>&1 | grep "warning: .*is called 'nothing'$"

namespace nn {
template <int Heads, class T> __attribute__((global)) void attn(T *Data) {
  *Data = Heads;
}
template __attribute__((global)) void attn<1>(float *);
template __attribute__((global)) void attn<2>(int *);
} // namespace nn

__attribute__((global)) void blur(float *Data) { *Data = 3; }
__attribute__((global)) void blur(float *Data, float Value) { *Data = Value; }
