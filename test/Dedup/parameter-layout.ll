; The back end aligns a local kernel's struct to 16 bytes, so code that reads it
; fits only a twin that is local too.
; RUN: %llc -mcpu=sm_80 -ptx-passes=ptx-dedup-kernels -pass-remarks=ptx- -pass-remarks-missed=ptx- %s -o %t.ptx 2>&1 | \
; RUN:   FileCheck %s --check-prefix=REMARK --implicit-check-not=remark:
; RUN: FileCheck %s < %t.ptx
; RUN: %opt -S -passes='ptx-dedup-kernels<fold>' %s | grep ^define | count 3
; REMARK: remark: {{.*}}'exported' has the instructions of 'local' but stays apart: the parameters
; REMARK: remark: {{.*}}'listed' has the instructions of 'local' but stays apart: the parameters
; REMARK: remark: {{.*}}'alsoLocal' is a twin of 'local'
target triple = "nvptx64-nvidia-cuda"

@list = addrspace(1) global ptr @listed

; CHECK: .align 16 .b8 local_param_1[8]
; CHECK: ld.param.v2.b32 {{.*}}[local_param_1]
define internal ptx_kernel void @local(ptr %out, ptr byval([2 x i32]) align 4 %pair) {
  %both = load <2 x i32>, ptr %pair, align 4
  store <2 x i32> %both, ptr %out
  ret void
}

; CHECK: .align 4 .b8 exported_param_1[8]
; CHECK: ld.param.b32 {{.*}}[exported_param_1]
define ptx_kernel void @exported(ptr %out, ptr byval([2 x i32]) align 4 %pair) {
  %both = load <2 x i32>, ptr %pair, align 4
  store <2 x i32> %both, ptr %out
  ret void
}

; CHECK: .align 4 .b8 listed_param_1[8]
; CHECK: ld.param.b32 {{.*}}[listed_param_1]
define internal ptx_kernel void @listed(ptr %out, ptr byval([2 x i32]) align 4 %pair) {
  %both = load <2 x i32>, ptr %pair, align 4
  store <2 x i32> %both, ptr %out
  ret void
}

; CHECK: .align 16 .b8 alsoLocal_param_1[8]
; CHECK: ld.param.v2.b32 {{.*}}[alsoLocal_param_1]
define internal ptx_kernel void @alsoLocal(ptr %out, ptr byval([2 x i32]) align 4 %pair) {
  %both = load <2 x i32>, ptr %pair, align 4
  store <2 x i32> %both, ptr %out
  ret void
}
