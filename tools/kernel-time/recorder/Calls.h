// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows the program's calls of CUDA, for what CUPTI's kernel records lack:
// refused launches, faults, stack frames, and when to take a turn on the GPU.

#ifndef NVPTX_PASSES_TOOLS_KERNEL_TIME_RECORDER_CALLS_H
#define NVPTX_PASSES_TOOLS_KERNEL_TIME_RECORDER_CALLS_H

#include "Arguments.h"
#include "Cupti.h"
#include "Turn.h"
#include "Writer.h"
#include <set>
#include <shared_mutex>
#include <string_view>

namespace nvptx_passes {

class Calls {
public:
  /// \p Turns may be null. \p AfterWait is called when the program has waited
  /// for the GPU.
  Calls(Writer &Log, Turn *Turns, void (*AfterWait)());

  /// CUPTI's callback; \p Self is a Calls.
  static void onCall(void *Self, uint32_t Domain, uint32_t,
                     const cupti::Call *Call);

  /// How many launches, of graphs too, the driver has been given.
  uint64_t launches() const { return Launches; }

private:
  void onRuntimeCall(std::string_view Name, const cupti::Call &Call);
  void onDriverCall(std::string_view Name, const cupti::Call &Call);
  void afterLaunch(std::string_view Name, const cupti::Call &Call);
  void describe(std::string_view Name, const cupti::Call &Call);
  void refuse(const char *Symbol, int Status);
  bool noteFault(int Status);
  template <class... Args> int driver(const char *Function, Args... Values);

  Writer &Log;
  Turn *Turns;
  void (*AfterWait)();
  void *Driver;
  Arguments Given;
  std::atomic<uint64_t> Launches{0};
  std::atomic<bool> Faulted{false};
  /// Waiting for the GPU would spoil a graph that any thread is capturing.
  std::shared_mutex CaptureMutex;
  std::atomic<int> Captures{0};
  std::mutex DescribedMutex;
  std::set<uint64_t> Described;
};

} // namespace nvptx_passes

#endif
