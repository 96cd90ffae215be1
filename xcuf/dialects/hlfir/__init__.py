"""HLFIR, the high-level Fortran IR of flang 22."""

# ruff: noqa: F403
from xcuf.dialects.hlfir.expressions import *
from xcuf.dialects.hlfir.intrinsics import *
from xcuf.dialects.hlfir.ordered import *
from xcuf.dialects.hlfir.types import *
from xcuf.dialects.hlfir.variables import *
from xcuf.dialects.support.definition import gather

HLFIR = gather("hlfir", globals())
