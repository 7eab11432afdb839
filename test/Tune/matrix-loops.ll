; A plain pragma gets a factor that divides the rounds, and makes at most 512 products.
; DEFINE: %{tune} = %opt -S -passes='ptx-tune<matrix-loops>'
; RUN: %{tune} %s -pass-remarks=ptx- -o %t.ll 2>&1 | grep 'is unrolled 300 times, and not 600'
; RUN: grep '"llvm.loop.unroll.count", i32 300' %t.ll && not grep unroll.enable %t.ll
; RUN: for change in s/600/512/ s/unroll.enable/unroll.full/ '/getelementptr/s/%%p/%%array/'; do \
; RUN:   sed "$change" %s | %{tune} | not grep unroll.count || exit 1; done
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %p, double %x) {
entry:
  %array = alloca [1000 x double]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = call { double, double } @llvm.nvvm.wmma.m8n8k4.mma.row.col.f64(double %x, double %x, double %x, double %x)
  %first = extractvalue { double, double } %pair, 0
  %at = getelementptr double, ptr %p, i32 %i
  store volatile double %first, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 600
  br i1 %done, label %end, label %loop, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.enable"}
