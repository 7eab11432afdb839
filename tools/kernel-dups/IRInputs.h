// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compares the kernels of LLVM IR files, by linking them into one module.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_DUPS_IRINPUTS_H
#define NVPTX_PASSES_TOOLS_KERNEL_DUPS_IRINPUTS_H

#include "Report.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace nvptx_passes {

class IRInputs {
public:
  IRInputs();
  /// Host IR, as from -flto, has its embedded device code passed to \p Scan.
  llvm::Error add(llvm::StringRef Bytes, llvm::StringRef File,
                  llvm::StringRef Member,
                  llvm::function_ref<llvm::Error(llvm::StringRef)> Scan);
  void addTo(Report &Out);

private:
  struct Input {
    std::string File, Member;
    /// The name of each kernel: its own, and in the linked module.
    std::vector<std::pair<std::string, std::string>> Kernels;
  };

  llvm::LLVMContext Ctx;
  std::unique_ptr<llvm::Module> Linked;
  std::vector<Input> Inputs;
  std::string LinkError;
};

} // namespace nvptx_passes

#endif
