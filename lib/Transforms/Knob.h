// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// TEMPORARY

#ifndef NVPTX_PASSES_TRANSFORMS_KNOB_H
#define NVPTX_PASSES_TRANSFORMS_KNOB_H

#include <cstdlib>
inline unsigned knob(const char *Name, unsigned Default) {
  const char *Text = getenv(Name);
  return Text ? atoi(Text) : Default;
}

#endif
