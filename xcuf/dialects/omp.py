"""OpenMP, as in LLVM 22: xDSL's dialect, completed and given its custom syntax."""

# ruff: noqa: F403
from xdsl.dialects.omp import *  # pyright: ignore[reportWildcardImportFromLibrary]

from xcuf.dialects.openmp.attributes import *
from xcuf.dialects.openmp.clauses import *
from xcuf.dialects.openmp.loops import *
from xcuf.dialects.openmp.parallelism import *
from xcuf.dialects.openmp.recipes import *
from xcuf.dialects.openmp.regions import *
from xcuf.dialects.openmp.synchronization import *
from xcuf.dialects.openmp.target import *
from xcuf.dialects.openmp.tasks import *
from xcuf.dialects.support.definition import gather

OMP = gather("omp", globals())  # pyright: ignore[reportConstantRedefinition]
