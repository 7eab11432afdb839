# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""one_change.py OPT...: which single changes keep two kernels apart?"""

import subprocess
import sys

COMMON = """target triple = "nvptx64-nvidia-cuda"
@counter = addrspace(1) global i32 0
@other = addrspace(1) global i32 0
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"long", !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !4, i64 0}
!8 = distinct !{!8, !"domain"}
!9 = distinct !{!9, !8, !"first"}
!10 = distinct !{!10, !8, !"second"}
!11 = !{!"char", !2, i64 0}
!12 = !{!11, !11, i64 0}
declare void @unknown()
"""
KERNEL = """
@K.tile = linkonce_odr addrspace(3) global [4 x i32] undef, align 4
@K.text = private unnamed_addr addrspace(1) constant [2 x i8] c"a\\00"
define internal i32 @K.callee(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define ptx_kernel void @K(ptr %p, ptr %unused, i32 %n) "nvvm.maxntid"="64" {
  %at = getelementptr inbounds i32, ptr %p, i64 1
  %v = load i32, ptr %at, align 4, !tbaa !5, !alias.scope !{!9}
  store i32 %v, ptr addrspace(3) @K.tile, !tbaa !6, !noalias !{!9}
  store ptr addrspace(1) @K.text, ptr %p
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic, align 4
  %f = fadd float 1.0, 2.0
  %c = call i32 @K.callee(i32 %v)
  call void asm sideeffect "// one", ""()
  switch i32 %n, label %end [ i32 1, label %end ]
end:
  ret void
}
"""
# Changes to the second kernel alone.
SECOND = {
    "nothing": ("", ""),
    "alias tags with the same relation": ("!tbaa !6", "!tbaa !7"),
    "scope labels": ("!9", "!10"),
    "equal alias tags": ("!tbaa !6", "!tbaa !5"),
    "related alias tags": ("!tbaa !6", "!tbaa !12"),
    "scope": ("!noalias !{!9}", "!noalias !{!10}"),
    "parameter type": ("ptr %unused", "i64 %unused"),
    "parameter attribute": ("(ptr %p,", "(ptr noalias %p,"),
    "launch bounds": ('"64"', '"128"'),
    "cluster size": ('"64"', '"64" "nvvm.cluster_dim"="2"'),
    "inbounds": ("inbounds ", ""),
    "element type": ("inbounds i32", "inbounds i64"),
    "volatile": ("load i32", "load volatile i32"),
    "atomic alignment": ("monotonic, align 4", "monotonic, align 8"),
    "ordering": ("monotonic", "seq_cst"),
    "atomic scope": ("monotonic", 'syncscope("block") monotonic'),
    "mutable global": ("@counter", "@other"),
    "fast-math": ("fadd", "fadd contract"),
    "callee": ("%x, 1", "%x, 2"),
    "assembly": ("// one", "// two"),
    "case value": ("i32 1, label", "i32 2, label"),
    "text": ('c"a', 'c"b'),
    "shared size": ("[4 x i32]", "[5 x i32]"),
    "shared alignment": ("undef, align 4", "undef, align 8"),
}
# Changes to both, after which what each has is no longer its own.
BOTH = {
    "constant with an address": ("unnamed_addr ", ""),
    "exported shared variable": ("linkonce_odr ", ""),
    "unknown callee": ("  switch", "  call void @unknown()\n  switch"),
    "own address": ("  switch", "  store ptr @K, ptr %p\n  switch"),
    "replaceable callee": ("define internal", "define weak"),
    "shared variable named in assembly": ("// one", "mov.u32 %r1, a; mov.u32 %r1, b;"),
}


def is_merged(first, second):
    text = COMMON + first.replace("@K", "@a") + second.replace("@K", "@b")
    command = [*sys.argv[1:], "-S", "-passes=ptx-dedup-kernels<fold>"]
    return "@b(" not in subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


apart = 0
for name, (old, new) in {**SECOND, **BOTH}.items():
    assert old in KERNEL, name
    changed = KERNEL.replace(old, new)
    if is_merged(changed if name in BOTH else KERNEL, changed):
        print(f"{name}: merged")
    else:
        apart += 1
print(f"{apart} others: apart")
