// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code with which a host module hands its device code to the CUDA runtime.

#ifndef NVPTX_PASSES_COMPILER_NVCCABI_REGISTRATION_H
#define NVPTX_PASSES_COMPILER_NVCCABI_REGISTRATION_H

#include "llvm/IR/Instructions.h"

namespace nvptx_passes {

/// The arguments that begin __cudaRegisterFunction and __cudaRegisterVar.
enum RegisterArgument { ModuleHandle, HostAddress, DeviceAddress, DeviceName };

llvm::SmallVector<llvm::CallBase *> callsOf(llvm::Module &M,
                                            llvm::StringRef Callee);

/// The function that gets the module's handle, and registers all else; or null.
llvm::Function *registrationCallback(llvm::Module &M);

/// Gives the module the name \p Id for the device linker.
void nameForDeviceLinker(llvm::Module &M, llvm::StringRef Id);

/// Lets the file's static constructors launch kernels.
void registerBeforeConstructors(llvm::Module &M);

/// Makes a kernel that is called without <<<...>>> do nothing, as with nvcc.
void returnIfNotConfigured(llvm::Module &M);

} // namespace nvptx_passes

#endif
