# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""python_package.py BITCODE: what the installed package returns, and what it refuses."""

import random
import sys
import threading
import unittest
from pathlib import Path

from nvptx_passes import CompileError, Place, compile

BITCODE = Path(sys.argv.pop()).read_bytes()
TARGET = 'target triple = "nvptx64-nvidia-cuda"\n'


def kernel(body, rest=""):
    return f"""{TARGET}define ptx_kernel void @k(ptr %p, float %x, float %y) {{
{body}
  store float %r, ptr %p
  ret void
}}
{rest}"""


def ptx(body, **options):
    return compile(kernel(body), "sm_80", **options).ptx


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


class Results(unittest.TestCase):
    def test_a_definition_may_come_before_its_use(self):
        twice = TARGET + "define linkonce_odr float @twice(float %x) { %r = fadd float %x, %x\n ret float %r }"
        user = kernel("%r = call float @twice(float %x)", "declare float @twice(float)")
        result = compile([TARGET, twice, user], "sm_80", keep_ir=True)
        self.assertIn("add.rn.f32", result.ptx)
        self.assertIn("fadd float %x, %x", result.ir)
        self.assertNotIn("@twice", result.ir)

    def test_the_link_keeps_what_may_be_discarded(self):
        user = kernel("%r = call float @f(float %x)", "declare float @f(float)")
        body = "(float %x) { ret float %x }\n"
        for first, second in (
            ("", f"define available_externally float @f{body}"),
            (f"define internal float @f{body}", f"define linkonce_odr float @f{body}"),
        ):
            self.assertNotIn("call", compile([TARGET + first, TARGET + second, user], "sm_80").ptx)
        hidden = TARGET + "define internal ptx_kernel void @hidden() { ret void }"
        self.assertIn(".entry hidden", compile([TARGET, hidden], "sm_80", optimize=False).ptx)

    def test_a_call_that_may_reach_a_barrier_is_not_copied(self):
        for call in ('call void asm "bar.sync 0;", "~{memory}"()', "call void %p()"):
            body = f"""%c = fcmp olt float %x, %y
            br i1 %c, label %a, label %meet
            a: store volatile float %x, ptr %p
            br label %meet
            meet: {call}
            br i1 %c, label %b, label %end
            b: store volatile float %y, ptr %p
            br label %end
            end: %r = fneg float %x"""
            self.assertEqual(compile(kernel(body), "sm_80", keep_ir=True).ir.count("call void"), 1)

    def test_the_text_that_nvvm_reads(self):
        old = """target triple = "nvptx64-unknown-cuda"
        declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
        define void @old(float* %p) {
          %r = call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %p, float 1.0)
          ret void
        }
        !nvvm.annotations = !{!0, !1}
        !0 = !{void (float*)* @old, !"kernel", i32 1}
        !1 = !{void (float*)* @old, !"maxntidx", i32 128}"""
        self.assertRegex(compile(old, "sm_80").ptx, r"(?s)\.entry old.*\.maxntid 128.*\.add\.f32")

    def test_the_atomics_of_nvvm(self):
        add = kernel(
            "%r = call float @llvm.nvvm.atomic.load.add.f32.p0f32(ptr %p, float %x)",
            "declare float @llvm.nvvm.atomic.load.add.f32.p0f32(ptr, float)",
        )
        self.assertIn("fence.sc.sys", compile(add, "sm_80").ptx)
        self.assertNotRegex(compile(add, "sm_80", nvvm_ir=True).ptx, r"fence|\.sys")
        update = "%i = atomicrmw add ptr %p, i32 1 {}\n%r = bitcast i32 %i to float"
        self.assertIn(".sys", ptx(update.format("monotonic")))
        self.assertNotIn(".sys", ptx(update.format("monotonic"), nvvm_ir=True))
        self.assertIn("fence.sc.sys", ptx(update.format("seq_cst"), nvvm_ir=True))

    def test_the_conversions_of_nvvm(self):
        body = "%i = fptosi float 40000.0 to i16\n%r = sitofp i16 %i to float"
        self.assertIn("float 3.276700e+04", compile(kernel(body), "sm_80", nvvm_ir=True, keep_ir=True).ir)
        self.assertIn("float -2.553600e+04", compile(kernel(body), "sm_80", keep_ir=True).ir)

    def test_math_intrinsics_use_libdevice(self):
        for name in ("exp", "sin", "tanh"):
            self.assertNotIn(".extern", ptx(f"%r = call float @llvm.{name}.f32(float %x)"))

    def test_float_modes(self):
        fused = "%m = fmul {0} float %x, %y\n%r = fadd {0} float %m, %y"
        root = "%r = call float @llvm.sqrt.f32(float %x)"
        self.assertNotIn("fma.", ptx(fused.format("")))
        self.assertIn("fma.rn.ftz.f32", ptx(fused.format(""), fma=True, ftz=True))
        self.assertNotIn("fma.", ptx(fused.format("contract"), fma=False))
        self.assertIn("div.rn.f32", ptx("%r = fdiv float %x, %y"))
        self.assertIn("div.full.f32", ptx("%r = fdiv float %x, %y", prec_div=False))
        self.assertIn("sqrt.rn.f32", ptx(root))
        self.assertIn("sqrt.approx.f32", ptx(root, prec_sqrt=False))
        library = kernel("%r = call float @__nv_sqrtf(float %x)", "declare float @__nv_sqrtf(float)")
        self.assertIn("sqrt.rn.ftz.f32", compile(library, "sm_80", ftz=True).ptx)
        self.assertIn("sqrt.approx.f32", compile(library, "sm_80", prec_sqrt=False).ptx)

    def test_kernels_and_remarks(self):
        body = """%local = alloca [16 x float]
        %i = fptoui float %x to i32
        %at = getelementptr float, ptr %local, i32 %i
        store volatile float %y, ptr %at
        %r = load volatile float, ptr addrspace(3) @tile"""
        ir = kernel(body, "@tile = internal addrspace(3) global [32 x float] undef")
        result = compile(ir, "sm_80", cubin=True, remarks=True)
        self.assertEqual((result.kernels["k"].stack, result.kernels["k"].shared), (64, 128))
        self.assertGreater(result.kernels["k"].registers, 0)
        self.assertEqual((result.cubin[:4], result.warnings), (b"\x7fELF", []))
        self.assertIn(("ptx-tune", "k"), [(remark.pass_name, remark.function) for remark in result.remarks])
        self.assertEqual(compile(ir, "sm_80").remarks, [])


class Errors(unittest.TestCase):
    def refused(self, modules, message, **options):
        with self.assertRaisesRegex(CompileError, message) as caught:
            compile(modules, "sm_75", **options)
        return caught.exception.place

    def test_the_place_is_in_the_exception(self):
        good = kernel("%r = fneg float %x")
        self.assertEqual(self.refused({"a": good, "b": kernel("%r = oops")}, "^b: line 3"), Place("b", 3, 6))
        self.assertEqual(self.refused({"a": good, "b": good}, "multiply defined").file, "b")
        self.refused([good, 'target triple = "x86_64-linux"'], "module 1: .*not nvptx64")
        self.refused([], "a module is needed")

    def test_metadata_that_the_verifier_lets_pass(self):
        good, flag = "%r = fneg float %x", '!llvm.module.flags = !{{!0}}\n!0 = !{{i32 4, !"nvvm-reflect-ftz", {}}}'
        for entry in ('!"foo", !"a"', '!"foo", null'):
            self.refused(kernel(good, f"!nvvm.annotations = !{{!0}}\n!0 = !{{ptr @k, {entry}}}"), "annotation of 'k'")
        self.refused(kernel(good, flag.format('!"x"')), "not an integer")
        mixed = [kernel(good), TARGET + flag.format("i32 1")]
        self.refused(mixed, "only some of the modules")
        self.assertIn("neg.ftz", compile(mixed, "sm_80", ftz=True).ptx)
        self.refused([TARGET + "declare ptx_kernel void @k()", TARGET + "define void @k() { ret void }"], "is a kernel")

    def test_a_failure_leaves_no_annotation_behind(self):
        variable = (
            '@g = addrspace(1) global i64 0\n!nvvm.annotations = !{{!0}}\n!0 = !{{ptr addrspace(1) @g, !"{}", i32 1}}\n'
        )
        reader = "define ptx_kernel void @first() { store i64 1, ptr addrspace(1) @g\n ret void }\n"
        cluster = "%i = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()\n%r = bitcast i32 %i to float"
        failing = TARGET + reader + kernel(cluster, variable.format("other")).removeprefix(TARGET)
        for _ in range(100):
            self.refused(failing, "cannot compile", trusted=True)
            self.assertIn(".managed", compile(TARGET + reader + variable.format("managed"), "sm_75", trusted=True).ptx)

    def test_nesting_has_a_limit(self):
        self.assertEqual(self.refused(TARGET + "%t = type " + "{" * 100000, "256 deep"), Place("", 2, 267))
        names = "".join(f"%t{level} = type {{ %t{level + 1} }}\n" for level in range(300))
        self.refused(TARGET + names + "%t300 = type { i8 }\n@v = external global %t0", "256 deep")
        self.assertIn(".entry", compile(kernel("%r = fneg float %x ; " + "(" * 300), "sm_75").ptx)

    def test_damaged_bitcode(self):
        self.assertIn(".entry", compile(BITCODE, "sm_75").ptx)
        numbers, refusals = random.Random(1), 0
        for _ in range(100):
            damaged = bytearray(BITCODE)
            for _ in range(3):
                damaged[numbers.randrange(len(damaged))] = numbers.randrange(256)
            try:
                compile(bytes(damaged), "sm_75")
            except CompileError:
                refusals += 1
        self.assertGreater(refusals, 50)

    def test_failures_in_the_back_end_free_their_memory(self):
        ir = kernel("%i = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()\n%r = bitcast i32 %i to float")
        sizes = []
        for count in (50, 1000):
            for _ in range(count):
                self.refused(ir, "cannot compile", optimize=False, libdevice=None, trusted=True, passes="")
            sizes.append(resident_bytes())
        self.assertLess(sizes[1] - sizes[0], 2 << 20)

    def test_a_thread_with_little_stack(self):
        results, before = [], threading.stack_size(64 << 10)
        thread = threading.Thread(target=lambda: results.append(ptx("%r = frem float %x, %y")))
        thread.start()
        threading.stack_size(before)
        thread.join()
        self.assertIn(".entry", results[0])


unittest.main()
