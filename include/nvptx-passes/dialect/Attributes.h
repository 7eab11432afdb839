// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The attributes of CUDA that clang drops. Each becomes an annotation that the
// plugin applies, or an attribute of clang's, or an error.
//
// The plugin has this text inside it, so it includes nothing.

#if !defined(NVPTX_PASSES_DIALECT_ATTRIBUTES_H) && __cplusplus >= 201103L
#define NVPTX_PASSES_DIALECT_ATTRIBUTES_H
#pragma clang system_header

namespace __nvptx_passes {

// A back end drops annotations in silence, so each also instantiates a function
// that fails the build. The plugin removes both.
__attribute__((device, error("__cluster_dims__ and __maxnreg__ need the plugin "
                             "of nvptx-passes"))) void
__missing_plugin();
template <class> __attribute__((device, used)) void __needs_plugin() {
  __missing_plugin();
}

// These convert their arguments, as an annotation would not.
template <int _Count> struct __numbers {
  long long __each[_Count];
};
struct __no_numbers {};
constexpr __no_numbers __extents() { return {}; }
constexpr __numbers<3> __extents(long long __x, long long __y = 1,
                                 long long __z = 1) {
  return {{__x, __y, __z}};
}
constexpr long long __count(long long __n) { return __n; }

} // namespace __nvptx_passes

#ifdef __CUDA_ARCH__
#define __NVPTX_PASSES_ANNOTATE(__name, ...)                                   \
  __attribute__((annotate(                                                     \
      "nvptx-passes." __name,                                                  \
      static_cast<void (*)()>(::__nvptx_passes::__needs_plugin<void>),         \
      __VA_ARGS__)))
#else
#define __NVPTX_PASSES_ANNOTATE(__name, ...)                                   \
  __attribute__((annotate("nvptx-passes." __name, __VA_ARGS__)))
#endif

#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __NVPTX_PASSES_ANNOTATE("__cluster_dims__",                                  \
                          ::__nvptx_passes::__extents(__VA_ARGS__))

#undef __maxnreg__
#define __maxnreg__(...)                                                       \
  __NVPTX_PASSES_ANNOTATE("__maxnreg__", ::__nvptx_passes::__count(__VA_ARGS__))

#undef __nv_pure__
#define __nv_pure__ __attribute__((pure))

// The host would read and write a copy of its own.
#undef __managed__
#define __managed__                                                            \
  __attribute__((device,                                                       \
                 unavailable("__managed__ needs nvcc-clang; or allocate "      \
                             "with cudaMallocManaged")))

// A launch would count blocks where it means clusters.
#undef __block_size__
#define __block_size__(...)                                                    \
  _Pragma("GCC error \"clang has no __block_size__; give it at the launch\"")

#endif
