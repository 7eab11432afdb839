// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes and gives back the GPU. The system frees the lock of a process that
// dies.

#include "Turn.h"

#include <algorithm>
#include <cerrno>
#include <sys/file.h>
#include <unistd.h>

namespace nvptx_passes {

/// Launches that follow each other this closely share a turn, and so find the
/// caches as they would with the GPU to themselves.
static constexpr int64_t Linger = Millisecond / 2;

void Turn::count() {
  int64_t Now = steadyNow();
  Shared.GPUTime += Now - CountedUntil;
  CountedUntil = Now;
}

void Turn::begin() {
  // Not checked at the end of a launch: after its last, a program may finish.
  if (Shared.GPULimit && Shared.GPUTime >= Shared.GPULimit) {
    Shared.LimitReached = true;
    // This ends the process even if kernel-time has been killed.
    Shared.Stop = true;
    for (;;)
      pause();
  }
  std::lock_guard Guard(Mutex);
  ++Running;
  if (Held)
    return;
  Waiting = true;
  while (Lock >= 0 && flock(Lock, LOCK_EX) < 0 && errno == EINTR) {
  }
  Waiting = false;
  Held = true;
  CountedUntil = steadyNow();
  Began.notify_one();
}

void Turn::end() {
  std::lock_guard Guard(Mutex);
  --Running;
  count();
  IdleSince = CountedUntil;
}

void Turn::watch() {
  for (std::unique_lock Guard(Mutex);;) {
    Began.wait_for(Guard, std::chrono::nanoseconds(Held ? Linger : Second));
    if (!Held)
      continue;
    count();
    if (!Running && CountedUntil - IdleSince >= Linger) {
      if (Lock >= 0)
        flock(Lock, LOCK_UN);
      Held = false;
    }
    if (Running && Shared.GPULimit &&
        Shared.GPUTime > Shared.GPULimit + std::max(Shared.GPULimit, Second))
      Shared.LimitReached = true;
  }
}

} // namespace nvptx_passes
