// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What must be known of a fatbin to decide which of its kernels move. The
// driver may pick any of its images, so a kernel moves in all of them at once.

#ifndef NVPTX_PASSES_BINARY_LINK_SURVEY_H
#define NVPTX_PASSES_BINARY_LINK_SURVEY_H

#include "Binary/Link/OpenImage.h"
#include "Binary/Link/Pooling.h"

namespace nvptx_passes {

constexpr llvm::StringLiteral SharedTable =
    "it has a table or a string in common with a kernel that does not move "
    "with it, and one of them may keep its address";

/// A kernel's use, in one image, of a variable whose users must all stay in one
/// module.
struct TableUse {
  /// The hash of the image's key, and the place among the kernel's variables
  /// there. The hash is 0 for an image that is fixed.
  std::pair<uint64_t, size_t> Place;
  /// Numbered within its fatbin.
  unsigned Table;
};

struct KernelCopy {
  unsigned Input;
  std::string Name;
  /// One for each image of its fatbin; all zeros for an image that is fixed.
  llvm::SmallVector<Digest, 0> Code = {};
  /// About what it adds, after compression, to the images that are fixed and to
  /// the others.
  uint64_t FixedBytes = 0, StoredBytes = 0;
  /// How much of the last it could share with earlier twins in the same cubins.
  uint64_t FoldableBytes = 0;
  /// In the order of their places.
  llvm::SmallVector<TableUse, 0> Tables = {};
  /// Why it stays in its fatbin; empty while it may move.
  std::string WhyKept = "";
};

struct FatbinSurvey {

  /// For each image, what tells it from those for other GPUs; empty if the
  /// image is fixed, and so has to stay as it is.
  std::vector<std::string> Keys;
  /// For each image. A pool is cut from one with the lowest, so that it loads
  /// wherever any of its users did.
  std::vector<unsigned> InstructionClasses;
  /// Why the first fixed image is so.
  std::string WhyImageFixed;
  /// The memory that another module with all fixed images would take.
  uint64_t FixedBytes = 0;
  std::vector<KernelCopy> Kernels;
  /// The variables that go once no kernel is left to use them.
  llvm::StringSet<> Literals;
};

/// One for each of the \p Inputs.
llvm::Expected<std::vector<FatbinSurvey>>
surveyAll(llvm::ArrayRef<PoolingInput> Inputs);

} // namespace nvptx_passes

#endif
