#ifndef NVPTX_PASSES_TOOLS_PTXAS_ONCE_ASSEMBLE_H
#define NVPTX_PASSES_TOOLS_PTXAS_ONCE_ASSEMBLE_H

#include "Arguments.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileUtilities.h"

namespace nvptx_passes {

/// A file in the temporary folder, gone at the end of the scope or on a signal.
class ScratchFile {
public:
  llvm::Error create(llvm::StringRef Extension, llvm::StringRef Contents = "");
  llvm::StringRef path() const { return Path; }

private:
  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
};

struct Assembled {
  std::string Cubin;
  /// What ptxas would have printed on standard error.
  std::string Log;
  size_t Restored;
};

/// Assembles each distinct entry of \p PTX once. Writes and prints nothing; an
/// error says why ptxas has to do the whole job.
llvm::Expected<Assembled>
assembleOnce(llvm::StringRef Ptxas, const Arguments &Args, llvm::StringRef PTX);

} // namespace nvptx_passes

#endif
