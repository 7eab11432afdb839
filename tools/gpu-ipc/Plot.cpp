// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lays out the plot of the measurements.

#include "Plot.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptx_passes {

std::string plot(StringRef Title, StringRef Axis, ArrayRef<double> Values,
                 std::optional<double> Peak) {
  auto X = [&](size_t Index) {
    return 50 + 560.0 * double(Index) /
                    double(std::max<size_t>(Values.size() - 1, 1));
  };
  auto Y = [](double IPC) { return 300 - 60 * IPC; };
  std::string Text;
  raw_string_ostream OS(Text);
  OS << R"(<svg xmlns="http://www.w3.org/2000/svg" width="640" height="350" font-family="sans-serif" font-size="12">)"
     << R"(<rect width="100%" height="100%" fill="white"/><text x="50" y="25" font-size="14">)";
  printHTMLEscaped(Title, OS);
  OS << ": instructions per cycle and SM</text>\n"
     << formatv(R"(<text x="330" y="340" text-anchor="middle">{0}</text>)",
                Axis);
  for (int IPC = 0; IPC <= 4; ++IPC)
    OS << formatv(
        R"(<path d="M50 {0}H610" stroke="#ddd"/><text x="35" y="{1}">{2}</text>)",
        Y(IPC), Y(IPC) + 4, IPC);
  if (Peak)
    OS << formatv(
        R"(<path d="M50 {0}H610" stroke="#c33" stroke-dasharray="4"/><text x="580" y="{1}" fill="#c33">peak</text>)",
        Y(*Peak), Y(*Peak) - 6);
  std::string Points;
  for (auto [Index, IPC] : enumerate(Values)) {
    Points += formatv("{0},{1} ", X(Index), Y(IPC));
    OS << formatv(
              R"(<circle cx="{0}" cy="{1}" r="3" fill="#26a"/><text x="{0}" y="318" font-size="10" text-anchor="middle">{2}</text>)",
              X(Index), Y(IPC), Index + 1)
       << '\n';
  }
  OS << formatv(R"(<polyline points="{0}" fill="none" stroke="#26a"/></svg>)",
                Points)
     << '\n';
  return Text;
}

} // namespace nvptx_passes
