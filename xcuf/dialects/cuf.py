"""CUDA Fortran, as flang represents it."""

# ruff: noqa: F403
from xcuf.dialects.cuda.attributes import *
from xcuf.dialects.cuda.chevrons import *
from xcuf.dialects.cuda.kernels import *
from xcuf.dialects.cuda.memory import *
from xcuf.dialects.support.definition import gather

CUF = gather("cuf", globals())
