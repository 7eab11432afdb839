// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Maps the channel, and appends lines to it.

#include "Writer.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace nvptx_passes {

Writer *Writer::open() {
  const char *Path = getenv(Channel::Variable);
  int FD = Path ? ::open(Path, O_RDWR | O_CLOEXEC) : -1;
  if (FD < 0)
    return nullptr;
  void *Mapped = lseek(FD, 0, SEEK_END) < off_t(sizeof(Channel))
                     ? MAP_FAILED
                     : mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE,
                            MAP_SHARED, FD, 0);
  close(FD);
  auto *Shared = static_cast<Channel *>(Mapped);
  if (Mapped == MAP_FAILED || Shared->Version != Channel::CurrentVersion)
    return nullptr;
  return new Writer(*Shared, Path);
}

uint64_t Writer::numberOf(const char *Symbol) {
  Symbol = Symbol && *Symbol ? Symbol : "(unknown kernel)";
  std::lock_guard Guard(Mutex);
  if (auto Known = Numbers.find(Symbol); Known != Numbers.end())
    return Known->second;
  uint32_t Number = Numbers[Symbol] = Shared.NextKernel++;
  append(line(LogLine::Name, {Number}, Symbol));
  return Number;
}

std::string Writer::line(LogLine Kind, std::initializer_list<uint64_t> Numbers,
                         const char *Text) {
  std::string Line(1, char(Kind));
  for (uint64_t Number : Numbers)
    Line.append(" ").append(std::to_string(Number));
  if (Text)
    for (Line += ' '; *Text; ++Text)
      Line += *Text == '\n' ? ' ' : *Text;
  return Line + '\n';
}

// A descriptor that stayed open could be closed by the program, and its number
// given to one of the program's files. The path is ours only while the run
// lasts, and the end of the run ends this process.
void Writer::append(const std::string &Lines) const {
  int FD = ::open(Path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (FD < 0)
    return;
  while (write(FD, Lines.data(), Lines.size()) < 0 && errno == EINTR) {
  }
  close(FD);
}

} // namespace nvptx_passes
