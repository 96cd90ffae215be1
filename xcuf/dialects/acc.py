"""OpenACC, as in LLVM 22: xDSL's dialect, with the corrections that flang's output needs."""

# ruff: noqa: F403
from xdsl.dialects.acc import *  # pyright: ignore[reportWildcardImportFromLibrary]

from xcuf.dialects.openacc.attributes import *
from xcuf.dialects.openacc.constructs import *
from xcuf.dialects.openacc.data import *
from xcuf.dialects.openacc.directives import *
from xcuf.dialects.openacc.recipes import *
from xcuf.dialects.support.definition import gather

ACC = gather("acc", globals())  # pyright: ignore[reportConstantRedefinition]
