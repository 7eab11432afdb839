// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Groups the kernels of many files, and prints what their repeats cost.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_DUPS_REPORT_H
#define NVPTX_PASSES_TOOLS_KERNEL_DUPS_REPORT_H

#include "Binary/Folding/Scan.h"
#include "Remedies.h"
#include "llvm/Support/StringSaver.h"
#include <map>

namespace nvptx_passes {

class Report {
public:
  /// The "version" field of the JSON form.
  static constexpr int FormatVersion = 1;

  void add(llvm::StringRef File, const ScannedImage &Image);
  void addSkipped(SkippedImage Kind) { ++Skipped[Kind]; }

  /// At most \p Top groups and a few names of each; 0 for everything.
  std::string text(unsigned Top) const;
  std::string json() const;
  bool hasWaste() const { return Wasted.total() != 0; }

  std::optional<Remedies> Savings;

private:
  struct Kernel {
    llvm::StringRef Name, File, Member;
    unsigned Image;
    uint64_t Bytes;
    bool IsShared;
  };
  /// The bytes of the repeats, by how near the nearest earlier copy is.
  struct Waste {
    uint64_t WithinImage = 0, WithinFile = 0, AcrossFiles = 0;
    uint64_t total() const { return WithinImage + WithinFile + AcrossFiles; }
  };
  struct Group {
    llvm::StringRef Kind, Target;
    std::vector<Kernel> Kernels;
    Waste Wasted;
  };

  std::vector<const Group *> repeated() const;

  llvm::BumpPtrAllocator Storage;
  llvm::UniqueStringSaver Strings{Storage};
  std::map<std::tuple<llvm::StringRef, llvm::StringRef, CodeHash>, Group>
      Groups;
  std::map<SkippedImage, unsigned> Skipped;
  unsigned Images = 0;
  uint64_t KernelCount = 0, SharedCount = 0, StoredBytes = 0;
  Waste Wasted;
};

} // namespace nvptx_passes

#endif
