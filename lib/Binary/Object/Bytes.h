// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Little-endian fields in untrusted bytes, and the limits on such input.

#ifndef NVPTX_PASSES_BINARY_OBJECT_BYTES_H
#define NVPTX_PASSES_BINARY_OBJECT_BYTES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Error.h"
#include <cassert>
#include <cstring>

namespace nvptx_passes {

static_assert(llvm::endianness::native == llvm::endianness::little,
              "file structures are copied as they are");

/// The most that one image of a fatbin may expand to.
constexpr uint64_t MaxImageBytes = uint64_t(2) << 30;

/// \p Depth counts containers in containers, an archive of objects being 2.
inline llvm::Error checkContainerDepth(unsigned Depth) {
  if (Depth > 8)
    return llvm::createStringError("containers are nested more than 8 deep");
  return llvm::Error::success();
}

/// The bytes that take the place of others; nothing if those stay.
using NewBytes = std::optional<std::string>;

inline bool holdsRange(llvm::StringRef Bytes, uint64_t Offset, uint64_t Size) {
  return Offset <= Bytes.size() && Size <= Bytes.size() - Offset;
}

/// Reads as zero what lies past the end.
template <class T> T readAt(llvm::StringRef Bytes, uint64_t Offset) {
  T Value{};
  if (holdsRange(Bytes, Offset, sizeof(T)))
    std::memcpy(&Value, Bytes.data() + Offset, sizeof(T));
  return Value;
}

template <class T>
void writeAt(std::string &Bytes, uint64_t Offset, const T &Value) {
  assert(holdsRange(Bytes, Offset, sizeof(T)) && "write past the end");
  std::memcpy(&Bytes[Offset], &Value, sizeof(T));
}

template <class T> void appendBytes(std::string &Bytes, const T &Value) {
  Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
}

/// With its length, so that no two lists of fields give the same bytes.
inline void appendField(std::string &Bytes, llvm::StringRef Field) {
  appendBytes(Bytes, uint64_t(Field.size()));
  Bytes += Field;
}

/// The whole records of type T in \p Bytes.
template <class T> std::vector<T> readArray(llvm::StringRef Bytes) {
  std::vector<T> Records(Bytes.size() / sizeof(T));
  if (!Records.empty())
    std::memcpy(Records.data(), Bytes.begin(), Records.size() * sizeof(T));
  return Records;
}

template <class T> std::string bytesOf(const std::vector<T> &Records) {
  std::string Bytes;
  for (const T &Record : Records)
    appendBytes(Bytes, Record);
  return Bytes;
}

inline llvm::StringRef stringAt(llvm::StringRef Table, uint64_t Offset) {
  llvm::StringRef Rest = Table.substr(Offset);
  return Rest.substr(0, Rest.find('\0'));
}

/// Returns the offset of \p Name in \p Table.
inline uint32_t appendString(std::string &Table, const llvm::Twine &Name) {
  uint32_t Offset = Table.size();
  Table += Name.str() + '\0';
  return Offset;
}

/// The code of an error about bytes that no tool could have written, unlike
/// those that are only in a form not known here.
constexpr std::errc DamagedBytes = std::errc::illegal_byte_sequence;

inline llvm::Error damaged(const llvm::Twine &Message) {
  return llvm::createStringError(std::make_error_code(DamagedBytes), Message);
}

/// \p E, if it is a failure, with the \p Place in the input before its message.
inline llvm::Error within(const llvm::Twine &Place, llvm::Error E) {
  return handleErrors(std::move(E), [&](const llvm::ErrorInfoBase &Inner) {
    return llvm::createStringError(Inner.convertToErrorCode(),
                                   Place + ": " + Inner.message());
  });
}

} // namespace nvptx_passes

#endif
