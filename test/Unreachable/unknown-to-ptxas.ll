; ptxas sees .noreturn only on a direct call of a void function.
; RUN: %opt -S -mcpu=sm_90 -mattr=+ptx83 -passes=ptx-lower-unreachable %s | tee %t | FileCheck %s
; RUN: llc -mcpu=sm_90 -mattr=+ptx83 < %t | %ptxas-verify
target triple = "nvptx64-nvidia-cuda"

declare void @fail() noreturn
declare i32 @failWithValue() noreturn
declare void @mayReturn()

define void @f(i32 %way, ptr %callee) {
  switch i32 %way, label %direct [ i32 0, label %indirect
                                   i32 1, label %value
                                   i32 2, label %site ]
; CHECK: call void @fail()
; CHECK-NEXT: unreachable
direct:
  call void @fail()
  unreachable
; CHECK: call void %callee()
; CHECK-NEXT: @llvm.trap
indirect:
  call void %callee() noreturn
  unreachable
; CHECK: call i32 @failWithValue()
; CHECK-NEXT: @llvm.trap
value:
  %unused = call i32 @failWithValue()
  unreachable
; CHECK: call void @mayReturn()
; CHECK-NEXT: @llvm.trap
site:
  call void @mayReturn() noreturn
  unreachable
}
