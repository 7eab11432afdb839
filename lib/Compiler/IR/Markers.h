// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every private name that the passes leave on IR, with who sets it and who
// reads it. Tests and stored objects have these names, so they do not change.

#ifndef NVPTX_PASSES_COMPILER_IR_MARKERS_H
#define NVPTX_PASSES_COMPILER_IR_MARKERS_H

#include "llvm/ADT/StringRef.h"

namespace nvptx_passes {

namespace marker {

using Name = llvm::StringLiteral;

// On an instruction.

/// An atomic of CUDA's own, and not one whose order the user chose. SourceNotes
/// sets it, as a scope while LLVM's optimiser runs. Read by isBuiltInAtomic.
constexpr Name BuiltIn = "nvptx-passes.built-in";
/// A call that `exponents` has repaired, and does not repair again.
constexpr Name RepairedExponent = "nvptx-passes.exponent";

// On a loop.

/// The source has no unrolling pragma here. SourceNotes sets it, and
/// userLimitedUnrolling reads it.
constexpr Name NoUnrollPragma = "nvptx-passes.no-unroll-pragma";
/// The unroller has had this loop. Only Tune/Loops/Unroller sets and reads it.
constexpr Name Unrolled = "nvptx-passes.unrolled";

// On a parameter. `callees` sets both from what all callers pass.

/// The space that it points into. Read by provenSpaceOf.
constexpr Name Space = "nvptx-passes.space";
/// Nothing writes there during the launch. Read by `read-only`.
constexpr Name NeverWritten = "nvptx-passes.never-written";

// On a function.

/// A kernel to which `specialize` has given its second body.
constexpr Name Specialized = "nvptx-passes.specialized";
/// The constants of a kernel's launches. LaunchMarkers gives it a variable
/// whose section begins so, LaunchHints makes that metadata, and `launches`
/// reads it.
constexpr Name LaunchHints = "nvptx-passes.launch-hints";
/// A callee's copy for one kernel. Only OwnCallees sets and reads it.
constexpr Name OwnCopy = "nvptx-passes.own";
/// These two keep kernels from being twins, as any differing attribute does.
/// ptx-kernel sets the first to the kernel's choice. The driver sets the second
/// in later builds, to the name that the fold map already gives the kernel.
constexpr Name Choice = "nvptx-passes.choice", KeptAs = "nvptx-passes.kept-as";
/// The start of the annotations that the dialect header writes for
/// __cluster_dims__ and __maxnreg__. KernelAttributes reads and removes them.
constexpr Name AnnotationPrefix = "nvptx-passes.";

// As the section of a variable, under nvcc-clang. NvccABI reads them.

/// It is __managed__. AsNvcc.h sets it, and nvcc uses the name for the host.
constexpr Name ManagedSection = "__nv_managed_data__";
/// It is __shared__, but clang has not been told yet. NvccDeclarations sets it
/// and takes it off again, so that one which it misses is an error.
constexpr Name PendingShared = "nvptx-passes.pending-shared";

// On a module.

/// The classes that are passed by address. ClassMarkers gives each a variable
/// in this section, ClassArguments lists them, and `class-arguments` reads
/// that.
constexpr Name ClassArgument = "nvptx-passes.class-argument";
/// The rewrites of single kernels. ptx-kernel sets it, and RewriteRunner reads
/// it, which under opt is another pass.
constexpr Name Choices = "nvptx-passes.choices";
/// Which rewrite has changed which function. Only ChangeLog sets and reads it.
constexpr Name Changes = "nvptx-passes.changes";
/// Remarks that wait for the launch check. Only HeldRemarks sets and reads it.
constexpr Name Remarks = "nvptx-passes.remarks";
/// A cap on registers would override no flag of ptxas. The driver sets it, and
/// `headroom` reads it.
constexpr Name MayBeCapped = "nvptx-passes.may-be-capped";
/// The spaces that ptx-short-ptr has narrowed. A later llc narrows them again.
constexpr Name ShortPtr = "nvptx-passes.short-ptr";
/// The kernels that ptx-dedup-kernels<fold> has removed. Read by FoldMap.
constexpr Name Folded = "nvptx-passes.folded";
/// The text of -ptx-passes, the source file, and the folder of its report.
/// clang sets it for LTO, and the device linker reads it.
constexpr Name Pipeline = "nvptx-passes.pipeline";
/// The level at which clang has left the module for the device linker to
/// optimise. Only Deferral sets and reads it.
constexpr Name Deferred = "nvptx-passes.deferred";
/// The module holds only finished PTX. Set by generateInPlace, and read by any
/// entry point that the module reaches afterwards.
constexpr Name Generated = "nvptx-passes.generated";

} // namespace marker

} // namespace nvptx_passes

#endif
