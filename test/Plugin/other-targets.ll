; A module for another target passes through unchanged.
; RUN: %opt -S -passes=verify %s > %t
; RUN: %opt -S -passes='ptx-default<fold>,ptx-short-ptr<shared>' %s | diff - %t
; RUN: llc < %s > %t && %llc < %s | diff - %t
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr addrspace(3) %p) { unreachable }
