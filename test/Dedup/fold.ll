; Duplicates go, except one whose address device code holds.
; RUN: %opt -S -passes='ptx-dedup-kernels<fold;map=%t.json>' -pass-remarks-missed=ptx- %s 2>&1 | FileCheck %s --implicit-check-not=@gone
; RUN: FileCheck %s --check-prefix=MAP --match-full-lines < %t.json
; CHECK: 'alsoLaunched' is a twin of 'launched' but stays: device code uses its address
; CHECK: define ptx_kernel void @launched(
; CHECK: define ptx_kernel void @alsoLaunched(
; MAP: {
; MAP-NEXT: "version": 1,
; MAP-NEXT: "folded": {
; MAP-NEXT: "gone": "launched",
; MAP-NEXT: "gone\"too": "launched"
; MAP-NEXT: }
;
; RUN: rm -f %t.ll; not %opt -passes='ptx-dedup-kernels<fold;map=%t.none/map>' %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=ERROR
; RUN: test ! -e %t.ll
; ERROR: error: cannot write the fold map: '{{.*}}.none/map': No such file or directory
target triple = "nvptx64-nvidia-cuda"

@llvm.compiler.used = appending global [1 x ptr] [ptr @gone], section "llvm.metadata"
@table = addrspace(1) global [2 x ptr] [ptr @launched, ptr @alsoLaunched]

define ptx_kernel void @gone() { ret void }
define ptx_kernel void @launched() { ret void }
define ptx_kernel void @alsoLaunched() { ret void }
define ptx_kernel void @"gone\22too"() { ret void }
