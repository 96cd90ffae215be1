"""From the LLVM dialect to machine code, through llvmlite."""
