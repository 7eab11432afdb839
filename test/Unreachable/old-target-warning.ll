; RUN: %opt -mcpu=sm_60 -mattr=+ptx74 -passes=ptx-lower-unreachable -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -mcpu=sm_60 -mattr=+ptx75 -passes=ptx-lower-unreachable -disable-output %s 2>&1 | count 0
; RUN: %opt -mcpu=sm_70 -mattr=+ptx74 -passes=ptx-lower-unreachable -disable-output %s 2>&1 | count 0
; CHECK: warning: {{.*}} for sm_60 with PTX 7.4, ptxas may miscompile barriers
; CHECK-NOT: warning
target triple = "nvptx64-nvidia-cuda"

define void @f() { unreachable }
define void @g() { unreachable }
