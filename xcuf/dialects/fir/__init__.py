"""FIR, the Fortran IR of flang 22."""

# ruff: noqa: F403
from xcuf.dialects.fir.addressing import *
from xcuf.dialects.fir.array_values import *
from xcuf.dialects.fir.attributes import *
from xcuf.dialects.fir.boxes import *
from xcuf.dialects.fir.concurrent import *
from xcuf.dialects.fir.control import *
from xcuf.dialects.fir.inquiries import *
from xcuf.dialects.fir.memory import *
from xcuf.dialects.fir.packing import *
from xcuf.dialects.fir.queries import *
from xcuf.dialects.fir.records import *
from xcuf.dialects.fir.select import *
from xcuf.dialects.fir.symbols import *
from xcuf.dialects.fir.types import *
from xcuf.dialects.fir.values import *
from xcuf.dialects.support.definition import gather

FIR = gather("fir", globals())
