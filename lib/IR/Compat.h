// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every difference between the supported LLVM majors (20, 21 and 22).

#ifndef NVPTX_PASSES_IR_COMPAT_H
#define NVPTX_PASSES_IR_COMPAT_H

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace llvm {
class TargetMachine;
enum class CodeGenFileType;
} // namespace llvm

namespace nvptx_passes::compat {

constexpr bool HasPreCodeGenHook = LLVM_VERSION_MAJOR >= 22;

/// LLVM 20 has launch bounds in !nvvm.annotations.
constexpr bool ReadsBoundsFromAttributes = LLVM_VERSION_MAJOR >= 21;

/// The oldest PTX version that llc emits unless told otherwise.
constexpr unsigned OldestDefaultPTX = LLVM_VERSION_MAJOR >= 22 ? 32 : 60;

using PreCodeGenHook = bool (*)(llvm::Module &, llvm::TargetMachine &,
                                llvm::CodeGenFileType,
                                llvm::raw_pwrite_stream &);

inline void
setPreCodeGenHook([[maybe_unused]] llvm::PassPluginLibraryInfo &Info,
                  [[maybe_unused]] PreCodeGenHook Hook) {
#if LLVM_VERSION_MAJOR >= 22
  Info.PreCodeGenCallback = Hook;
#endif
}

inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

inline std::unique_ptr<llvm::MCSubtargetInfo>
genericSubtarget(const llvm::Target &T, const llvm::Module &M) {
#if LLVM_VERSION_MAJOR >= 22
  const llvm::Triple &Name = M.getTargetTriple();
#else
  std::string Name = tripleOf(M).str();
#endif
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      T.createMCSubtargetInfo(Name, "", ""));
}

/// Whether \p Pointer may be stored, returned or passed to code that keeps it.
inline bool mayBeCaptured(const llvm::Value *Pointer) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::capturesAnyProvenance(llvm::PointerMayBeCaptured(
      Pointer, /*ReturnCaptures=*/true, llvm::CaptureComponents::Provenance));
#else
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
#endif
}

/// The attribute that says how a pointer parameter is captured.
#if LLVM_VERSION_MAJOR >= 21
constexpr auto CaptureAttribute = llvm::Attribute::Captures;
#else
constexpr auto CaptureAttribute = llvm::Attribute::NoCapture;
#endif

/// Whether the back end may hoist inline assembly out of its branch, unless it
/// is convergent or has effects.
constexpr bool SpeculatesAssembly = LLVM_VERSION_MAJOR < 21;

/// The intrinsic for ex2.approx.f32, or for its .ftz form.
constexpr const char *ApproximateExp2 = LLVM_VERSION_MAJOR >= 22
                                            ? "llvm.nvvm.ex2.approx.f32"
                                            : "llvm.nvvm.ex2.approx.f";
constexpr const char *FlushingExp2 = LLVM_VERSION_MAJOR >= 22
                                         ? "llvm.nvvm.ex2.approx.ftz.f32"
                                         : "llvm.nvvm.ex2.approx.ftz.f";

/// A SCEVExpander; a template, so that only its users include its header.
template <class Expander, class ScalarEvolution>
Expander expanderFor(ScalarEvolution &SE) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(SE, "expanded");
#else
  return Expander(SE, SE.getDataLayout(), "expanded");
#endif
}

/// True for ptrtoint and ptrtoaddr.
inline bool isPointerToInteger(unsigned Opcode) {
#if LLVM_VERSION_MAJOR >= 22
  if (Opcode == llvm::Instruction::PtrToAddr)
    return true;
#endif
  return Opcode == llvm::Instruction::PtrToInt;
}

} // namespace nvptx_passes::compat

#endif
