// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Adds up the bytes that repeats waste, and prints them as text or JSON.

#include "Report.h"

#include "Support/JSONFile.h"
#include "Support/JSONText.h"
#include "Support/Names.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

void Report::add(StringRef File, const ScannedImage &Image) {
  ++Images;
  StringRef Kind = Strings.save(Image.Kind),
            Target = Strings.save(Image.Target);
  StringRef Member = Strings.save(Image.Member);
  File = Strings.save(File);
  for (const ScannedKernel &Found : Image.Kernels) {
    Group &G = Groups[{Kind, Target, Found.Hash}];
    G.Kind = Kind;
    G.Target = Target;
    ++KernelCount;
    SharedCount += Found.IsShared;
    if (!Found.IsShared)
      StoredBytes += Found.Bytes;
    if (!Found.IsShared && !G.Kernels.empty()) {
      const Kernel &Previous = G.Kernels.back();
      auto Where = Previous.Image == Images ? &Waste::WithinImage
                   : Previous.File == File  ? &Waste::WithinFile
                                            : &Waste::AcrossFiles;
      G.Wasted.*Where += Found.Bytes;
      Wasted.*Where += Found.Bytes;
    }
    G.Kernels.push_back({Strings.save(Found.Name), File, Member, Images,
                         Found.Bytes, Found.IsShared});
  }
}

std::vector<const Report::Group *> Report::repeated() const {
  std::vector<const Group *> Result;
  for (const Group &G : make_second_range(Groups))
    if (G.Wasted.total())
      Result.push_back(&G);
  auto Rank = [](const Group *G) {
    const Kernel &First = G->Kernels[0];
    return std::tuple(~G->Wasted.total(), First.Name, G->Kind, G->Target,
                      First.Image);
  };
  sort(Result,
       [&](const Group *A, const Group *B) { return Rank(A) < Rank(B); });
  return Result;
}

static StringRef describe(SkippedImage Kind) {
  switch (Kind) {
  case SkippedImage::LTO:
    return "LTO images, which only NVIDIA's tools can read";
  case SkippedImage::GCCLTO:
    return "LTO objects of GCC, which have no fatbin until they are linked";
  case SkippedImage::Unknown:
    return "images in an unknown form";
  }
  llvm_unreachable("every kind is described");
}

std::string Report::text(unsigned Top) const {
  constexpr size_t NamesShown = 4;
  std::string Text;
  raw_string_ostream OS(Text);
  std::vector<const Group *> All = repeated();
  for (const Group *G : ArrayRef(All).take_front(Top ? Top : All.size())) {
    OS << formatv(
        "{0:N} bytes wasted: {1} identical kernels of {2:N} bytes ({3}, {4})\n",
        G->Wasted.total(), G->Kernels.size(), G->Kernels[0].Bytes, G->Kind,
        printable(G->Target.str()));
    for (const Kernel &K :
         ArrayRef(G->Kernels).take_front(Top ? NamesShown : G->Kernels.size()))
      OS << "  " << printable(readableName(K.Name)) << "  [" << K.File
         << (K.Member.empty() ? "" : "(" + printable(K.Member.str()) + ")")
         << (K.IsShared ? ", shared" : "") << "]\n";
    if (Top && G->Kernels.size() > NamesShown)
      OS << "  and " << G->Kernels.size() - NamesShown << " more\n";
    OS << '\n';
  }
  if (Top && All.size() > Top)
    OS << "and " << All.size() - Top << " more groups; --top=0 lists all\n\n";
  OS << formatv("total: {0:N} of {1:N} bytes wasted ({2:F1}%); {3:N} kernels, "
                "{4:N} distinct\n",
                Wasted.total(), StoredBytes,
                StoredBytes
                    ? 100.0 * double(Wasted.total()) / double(StoredBytes)
                    : 0.0,
                KernelCount, Groups.size())
     << formatv("  {0:N} within one image, {1:N} between the images of one "
                "file, {2:N} across files\n",
                Wasted.WithinImage, Wasted.WithinFile, Wasted.AcrossFiles);
  if (SharedCount)
    OS << formatv("kernels that share the code of a twin already: {0:N}\n",
                  SharedCount);
  for (auto [Kind, Count] : Skipped)
    OS << "skipped " << describe(Kind) << ": " << Count << '\n';
  return Savings ? Text + Savings->text() : Text;
}

std::string Report::json() const {
  return jsonText([&](json::OStream &J) {
    auto AddWaste = [&](const Waste &W) {
      J.attribute("wasted_bytes", W.total());
      J.attribute("wasted_within_image", W.WithinImage);
      J.attribute("wasted_within_file", W.WithinFile);
      J.attribute("wasted_across_files", W.AcrossFiles);
    };
    J.attribute("version", FormatVersion);
    J.attribute("kernels", KernelCount);
    J.attribute("distinct_kernels", Groups.size());
    J.attribute("shared_kernels", SharedCount);
    J.attribute("code_bytes", StoredBytes);
    AddWaste(Wasted);
    unsigned SkippedImages = 0;
    for (unsigned Count : make_second_range(Skipped))
      SkippedImages += Count;
    J.attribute("skipped_images", SkippedImages);
    if (Savings)
      Savings->writeJSON(J);
    writeObjects(J, "groups", repeated(), [&](json::OStream &, const Group *G) {
      J.attribute("kind", G->Kind);
      J.attribute("target", asUTF8(G->Target));
      J.attribute("bytes", G->Kernels[0].Bytes);
      AddWaste(G->Wasted);
      writeObjects(J, "kernels", G->Kernels,
                   [&](json::OStream &, const Kernel &K) {
                     J.attribute("name", asUTF8(K.Name));
                     J.attribute("demangled", asUTF8(readableName(K.Name)));
                     J.attribute("file", asUTF8(K.File));
                     J.attribute("member", asUTF8(K.Member));
                     J.attribute("image", K.Image);
                     J.attribute("shared", K.IsShared);
                   });
    });
  });
}

} // namespace nvptx_passes
