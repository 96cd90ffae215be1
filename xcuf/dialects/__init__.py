"""The dialects of LLVM 22 that flang prints, and the `offload` dialect of xcuf itself."""
