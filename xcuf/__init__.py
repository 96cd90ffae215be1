"""A compiler for CUDA Fortran, OpenACC and OpenMP target, built on xDSL."""
