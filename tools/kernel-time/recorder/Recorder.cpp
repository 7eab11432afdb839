// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The library that the driver loads into the timed program. CUPTI keeps records
// in the process, where they would die with it, so they are saved often: after
// waits for the GPU, at intervals, at exit, and on a fatal signal.

#include "Calls.h"
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

using namespace nvptx_passes;

// Nothing here has a destructor, since threads run on while the process exits.
static Writer *Log;
static Turn *Turns;
static Calls *Program;
static cupti::Library Cupti;
static int Lock = -1;
static int64_t StartedAt;
static std::mutex SaveMutex;
static std::atomic<bool> Dying, Finished;

static void giveBuffer(uint8_t **Buffer, size_t *Size, size_t *MostRecords) {
  constexpr size_t Bytes = 256 << 10;
  *Buffer = static_cast<uint8_t *>(malloc(Bytes));
  *Size = *Buffer ? Bytes : 0;
  *MostRecords = 0;
}

static void takeBuffer(void *, uint32_t, uint8_t *Buffer, size_t, size_t Used) {
  std::string Lines;
  for (cupti::KernelActivity *K = nullptr;
       Used && !Cupti.ActivityGetNextRecord(Buffer, Used, &K);)
    if (K->makesSense())
      Lines += Writer::line(
          LogLine::Launch, {Log->numberOf(K->Name), K->Start, K->End,
                            K->Registers, K->LocalBytes, K->Grid[0], K->Grid[1],
                            K->Grid[2], K->Block[0], K->Block[1], K->Block[2]});
  Log->append(Lines);
  free(Buffer);
}

// The program may be about to call _exit or exec, which give no warning. This
// takes at most a twentieth of its time.
static void saveAfterWait() {
  static int64_t Spent;
  static uint64_t Saved;
  std::unique_lock Guard(SaveMutex, std::try_to_lock);
  int64_t Before = steadyNow();
  if (!Guard || Finished || Saved == Program->launches() ||
      Spent > (Before - StartedAt + Second) / 20)
    return;
  Saved = Program->launches();
  Cupti.ActivityFlushAll(0);
  Spent += steadyNow() - Before;
}

static void saveFinishedLaunches() {
  std::lock_guard Guard(SaveMutex);
  if (!Finished && Program->launches())
    Cupti.ActivityFlushAll(0);
}

static void finish() {
  if (Finished)
    return;
  std::lock_guard Guard(SaveMutex);
  if (Finished)
    return;
  Cupti.ActivityFlushAll(cupti::FlushForced);
  Finished = true;
  --Log->Shared.Recording;
}

static void watch() {
  Channel &Shared = Log->Shared;
  for (unsigned Tick = 1; !Shared.Stop; ++Tick) {
    usleep(5000);
    if (Turns && Turns->isWaiting())
      Shared.WaitingAt = steadyNow();
    if (Dying)
      finish();
    else if (Tick % 20 == 0)
      saveFinishedLaunches();
  }
  if (ftrylockfile(stdout) == 0) {
    fflush(stdout);
    funlockfile(stdout);
  }
  finish();
  // Only a process that has left its group is still here after that.
  sleep(2 * Channel::TimeToSave / Second);
  kill(getpid(), SIGKILL);
}

// CUPTI cannot be called from a handler, so the watching thread does it.
static void onFatalSignal(int Signal) {
  Dying = true;
  timespec Pause = {0, Millisecond};
  for (int64_t Waited = 0; !Finished && Waited < Channel::TimeToSave;
       Waited += Millisecond)
    nanosleep(&Pause, nullptr);
  signal(Signal, SIG_DFL);
  raise(Signal);
}

static void catchFatalSignals() {
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM})
    if (struct sigaction Action = {};
        !sigaction(Signal, nullptr, &Action) && Action.sa_handler == SIG_DFL) {
      Action.sa_handler = onFatalSignal;
      sigaction(Signal, &Action, nullptr);
    }
}

// A forked child cannot use CUDA. It must neither save its copy of the records
// nor keep the lock alive.
static void afterFork() {
  Finished = true;
  if (Lock >= 0)
    close(Lock);
  Lock = -1;
}

static void startThreads() {
  // The program's signals are for its own threads.
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::thread(watch).detach();
  if (Turns)
    std::thread([] { Turns->watch(); }).detach();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

static int startCupti() {
  void *Subscriber = nullptr;
  int Status = Cupti.Subscribe(&Subscriber, Calls::onCall, Program);
  if (Status)
    return Status;
  for (uint32_t Domain : {cupti::DriverDomain, cupti::RuntimeDomain})
    if (!Status)
      Status = Cupti.EnableDomain(1, Subscriber, Domain);
  if (!Status)
    Status = Cupti.ActivityRegisterCallbacks(giveBuffer, takeBuffer);
  if (!Status)
    Status = Cupti.ActivityEnable(
        Log->Shared.Concurrent ? cupti::ConcurrentKernel : cupti::SerialKernel);
  if (Status)
    Cupti.Unsubscribe(Subscriber);
  return Status;
}

static std::string start(Channel &Shared) {
  if (*Shared.LockPath) {
    Lock = open(Shared.LockPath, O_RDONLY | O_CLOEXEC);
    if (Lock < 0)
      return std::string("cannot open '") + Shared.LockPath + "'";
  }
  if (Lock >= 0 || Shared.GPULimit)
    Turns = new Turn(Shared, Lock);
  Program = new Calls(*Log, Turns, saveAfterWait);
  StartedAt = steadyNow();
  std::string Problem =
      cupti::startFirstThatWorks(Shared.CuptiPath, Cupti, startCupti);
  if (!Problem.empty())
    return Problem;
  ++Shared.Recording;
  atexit(finish);
  pthread_atfork(nullptr, nullptr, afterFork);
  catchFatalSignals();
  startThreads();
  return "";
}

// The driver looks for this name.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  if (Log)
    return 1;
  Log = Writer::open();
  if (!Log)
    fputs("kernel-time: warning: this process cannot be recorded\n", stderr);
  else if (std::string Problem = start(Log->Shared); !Problem.empty())
    Log->append(Writer::line(LogLine::Failure, {}, Problem.c_str()));
  return 1;
}
