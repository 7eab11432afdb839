// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which __device__ variables the host code of an object can get at.

#ifndef NVPTX_PASSES_BINARY_LINK_HOSTVARIABLES_H
#define NVPTX_PASSES_BINARY_LINK_HOSTVARIABLES_H

#include "Binary/Object/HostObject.h"

namespace nvptx_passes {

enum class HostAccess {
  /// The CUDA runtime is not told of it.
  None,
  /// It must stay in its fatbin, but nothing can ask the runtime for it.
  OnlyRegistered,
  Possible,
};

class HostVariables {
public:
  /// Without an object, no variable is registered.
  HostVariables() = default;
  explicit HostVariables(const HostObject &Object);

  /// A \p Size of 0 is not known.
  HostAccess accessTo(llvm::StringRef Name, uint64_t Size) const;

private:
  struct Shadow {
    llvm::StringRef Name;
    uint64_t Size;
    bool IsReachable;
  };

  /// The sections in which the name of a registered variable could be.
  std::vector<llvm::StringRef> Strings;
  std::vector<Shadow> Shadows;
};

} // namespace nvptx_passes

#endif
