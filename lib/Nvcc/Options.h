// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// nvcc's command line, taken apart as nvcc does it.

#ifndef NVPTX_PASSES_NVCC_OPTIONS_H
#define NVPTX_PASSES_NVCC_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace nvptx_passes {

using Words = std::vector<std::string>;

struct NvccOption {
  llvm::StringLiteral Name, ShortName;
  /// A Joined value may follow the short name at once, as in -O2.
  enum { Flag, Value, Joined } Shape;
  enum HandlingT {
    /// Translated from the steps that nvcc would run.
    Steps,
    /// The same, but nvcc's steps would not show this list of texts intact.
    Text,
    /// The same, but nvcc hands the value to a shell.
    Shell,
    /// Translated without asking nvcc.
    Own,
    /// It changes nothing in the object.
    NoEffect,
    NeedsNvcc,
    /// The command compiles nothing, so nvcc runs it without a word from us.
    NoCode,
  } Handling;

  static llvm::ArrayRef<NvccOption> all();
};

struct NvccArgument {
  /// Null for an input, and for an option that is not in the table.
  const NvccOption *Option = nullptr;
  std::string Value;
  /// As it was written.
  Words Spelling;

  bool isOneOf(llvm::ArrayRef<llvm::StringRef> Names) const;
  bool isInput() const { return !Option && Value[0] != '-'; }
  /// The value as the list that nvcc reads in it; nothing if a quote is open.
  std::optional<Words> items() const;
};

struct NvccCommand {
  /// Reads options files, and the flags that nvcc takes from the environment.
  explicit NvccCommand(llvm::ArrayRef<std::string> Given);

  /// The last argument that has one of these long names, or null.
  const NvccArgument *find(llvm::ArrayRef<llvm::StringRef> Names) const;
  /// Empty if the option is not given.
  std::string valueOf(llvm::StringRef Name) const;
  bool isCUDASource(const NvccArgument &Argument) const;
  bool compilesCUDA() const;
  /// The option that stops it before any link, such as -c; or null.
  const NvccArgument *lastPhase() const;
  /// -MD or -MMD; or null.
  const NvccArgument *dependencies() const {
    return find({"generate-dependencies-with-compile",
                 "generate-nonsystem-dependencies-with-compile"});
  }

  std::vector<NvccArgument> Arguments;
  /// Why only nvcc can run this command; empty if nothing says so.
  std::string Obstacle;

private:
  void add(llvm::ArrayRef<std::string> Given, unsigned Depth);
  void addFile(llvm::StringRef Path, unsigned Depth);
  void addVariable(const char *Name);
  void check(const NvccArgument &Argument);
  void refuse(const llvm::Twine &Why);
};

/// The start of a command that runs \p Nvcc with the arguments of an
/// NvccCommand, which have those of the environment among them already.
Words nvccWithoutVariables(llvm::StringRef Nvcc);

} // namespace nvptx_passes

#endif
