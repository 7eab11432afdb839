// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a launcher for nvcc works together with ccache.

#ifndef NVPTX_PASSES_TOOLS_COMMON_CCACHE_H
#define NVPTX_PASSES_TOOLS_COMMON_CCACHE_H

#include "common/Launcher.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace nvptx_passes {

/// The path of \p Program if it is nvcc, and nothing if it is ccache, also
/// under the name nvcc. Any other is an error.
inline llvm::Expected<std::optional<std::string>>
nvccUnlessCcache(const std::string &Program) {
  using namespace llvm;
  ErrorOr<std::string> Found = sys::findProgramByName(Program);
  SmallString<128> Real;
  if (!Found || sys::fs::real_path(*Found, Real))
    return createStringError("'" + Program + "' is not found");
  if (sys::path::filename(Real) == "ccache")
    return std::nullopt;
  SmallString<128> Nvcc(*Found);
  if (sys::path::filename(Nvcc) != "nvcc" || sys::fs::make_absolute(Nvcc))
    return createStringError("'" + Program + "' is not nvcc");
  return Nvcc.str().str();
}

/// Makes ccache run this tool on a miss, and keep its results apart from
/// nvcc's own, by the contents of this tool and of \p Inputs.
inline llvm::Error goBehindCcache(std::vector<std::string> Inputs) {
  std::string Self = ownPath();
  Inputs.insert(Inputs.begin(), Self);
  for (llvm::StringRef File : Inputs)
    if (File.find_first_of(File == Self ? " \t:" : ":") != File.npos)
      return llvm::createStringError("ccache cannot take '" + File + "'");
  appendToVariable("CCACHE_PREFIX", ' ', Self);
  for (const std::string &File : Inputs)
    appendToVariable("CCACHE_EXTRAFILES", ':', File);
  return llvm::Error::success();
}

} // namespace nvptx_passes

#endif
