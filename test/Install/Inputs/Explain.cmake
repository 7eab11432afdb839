# Makes the plugin and ptxas-once say what they do.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-O2 -Rpass=ptx- -Xcuda-ptxas --explain>")
