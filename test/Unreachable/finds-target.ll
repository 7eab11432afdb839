; The target comes from the machine, then the attributes, then llc's default.
; RUN: %opt -S -passes=ptx-lower-unreachable %s -pass-remarks=ptx- -disable-output 2>&1 | FileCheck %s --check-prefix=OWN
; RUN: %opt -mcpu=sm_80 -mattr=+ptx75 -passes='instsimplify,ptx-lower-unreachable' %s -pass-remarks=ptx- -disable-output 2>&1 | FileCheck %s --check-prefix=MACHINE
; RUN: %opt -mcpu=sm_80 -mattr=+ptx75 -passes='ptx-lower-unreachable<sm=61;ptx=84>' %s -pass-remarks=ptx- -disable-output 2>&1 | FileCheck %s --check-prefix=OVERRIDE
; OWN: 'both' with trap for sm_60 with PTX 8.5
; OWN: 'cpuOnly' with exit for sm_86 with PTX 7.1
; OWN: 'specific' with exit for sm_90a with PTX 8.0
; MACHINE-COUNT-3: with exit for sm_80 with PTX 7.5
; OVERRIDE-COUNT-3: with trap for sm_61 with PTX 8.4
target triple = "nvptx64-nvidia-cuda"

define void @both() "target-cpu"="sm_60" "target-features"="+ptx60,+ptx85" { unreachable }
define void @cpuOnly() "target-cpu"="sm_86" { unreachable }
define void @specific() "target-cpu"="sm_90a" { unreachable }
