// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's ExecuteAndWait leaves the child running when its parent is killed, and
// its temporary files need signal handlers; hence Linux's own calls.

#include "Support/Process.h"

#include "Support/Files.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace nvptx_passes {

static Error systemError(const Twine &What, int Number = errno) {
  return createStringError(What + ": " + sys::StrError(Number));
}

Expected<ScratchFile> ScratchFile::create(StringRef Contents) {
  // glibc has no wrapper before 2.27.
  ScratchFile Lowest(syscall(SYS_memfd_create, "nvptx-passes", MFD_CLOEXEC));
  // A host may have closed a standard stream, whose number a child needs.
  ScratchFile File(Lowest.FD < 0
                       ? -1
                       : fcntl(Lowest.FD, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (File.FD < 0)
    return systemError("cannot create a scratch file");
  if (std::error_code EC = writeAll(File.FD, Contents))
    return systemError("cannot write a scratch file", EC.value());
  lseek(File.FD, 0, SEEK_SET);
  return File;
}

ScratchFile::~ScratchFile() {
  if (FD >= 0)
    close(FD);
}

std::string ScratchFile::path() const {
  return "/proc/self/fd/" + std::to_string(FD);
}

Expected<std::string> ScratchFile::read() const {
  auto Buffer = readFile(path());
  if (!Buffer)
    return Buffer.takeError();
  return (*Buffer)->getBuffer().str();
}

namespace {
/// Until it executes its program, a child borrows our memory: it may make
/// system calls and nothing else, so all that it needs is prepared here.
struct Child {
  std::vector<char *> Arguments;
  Streams Mode;
  int Input, Output;
  ArrayRef<const ScratchFile *> Inherited;
  pid_t Parent = getpid();
  /// Set by the child if it could not start.
  volatile int Failure = 0;

  [[noreturn]] void execute();
  pid_t start();
};
} // namespace

void Child::execute() {
  // The host's handlers must not run here.
  for (int Signal = 1; Signal != NSIG; ++Signal)
    if (struct sigaction Action;
        !sigaction(Signal, nullptr, &Action) && Action.sa_handler != SIG_IGN)
      signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);

  // This fires when the starting thread ends, and that waits for the child.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const ScratchFile *File : Inherited)
    fcntl(File->descriptor(), F_SETFD, 0);
  if (getppid() == Parent &&
      (Mode == Streams::Shared ||
       (dup2(Input, STDIN_FILENO) >= 0 && dup2(Output, STDOUT_FILENO) >= 0 &&
        dup2(Output, STDERR_FILENO) >= 0)))
    execv(Arguments[0], Arguments.data());
  Failure = errno;
  _exit(127);
}

// fork would copy the host's page tables and run its pthread_atfork handlers.
pid_t Child::start() {
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pid_t Id = vfork(); // NOLINT(bugprone-unsafe-functions)
  if (Id == 0)
    execute();
  if (Id < 0)
    Failure = errno;
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return Id;
}

Expected<FinishedProcess> runProcess(ArrayRef<StringRef> Command,
                                     ArrayRef<const ScratchFile *> Inherited,
                                     Streams Mode) {
  Expected<ScratchFile> Input = ScratchFile::create();
  if (!Input)
    return Input.takeError();
  Expected<ScratchFile> Output = ScratchFile::create();
  if (!Output)
    return Output.takeError();
  std::vector<std::string> Terminated(Command.begin(), Command.end());
  Child C{{}, Mode, Input->descriptor(), Output->descriptor(), Inherited};
  for (std::string &Argument : Terminated)
    C.Arguments.push_back(Argument.data());
  C.Arguments.push_back(nullptr);

  int Status = 0;
  pid_t Id = C.start();
  if (Id > 0 && sys::RetryAfterSignal(-1, waitpid, Id, &Status, 0) < 0)
    return systemError("cannot wait for '" + Command[0] + "'");
  if (C.Failure)
    return systemError("cannot run '" + Command[0] + "'", C.Failure);
  Expected<std::string> Text = Output->read();
  if (!Text)
    return Text.takeError();
  return FinishedProcess{WIFEXITED(Status) ? WEXITSTATUS(Status)
                                           : 128 + WTERMSIG(Status),
                         std::move(*Text)};
}

} // namespace nvptx_passes
