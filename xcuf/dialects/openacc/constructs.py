"""The constructs with a region, which in LLVM 22 may hold any number of blocks."""

from xdsl.dialects import acc as stock
from xdsl.ir import IsTerminator, OpTraits
from xdsl.irdl import region_def, traits_def
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure, RecursiveMemoryEffect

from xcuf.dialects.support.definition import amended


def _effects() -> OpTraits:
    """A construct acts on the device even when its region does nothing."""
    return traits_def(RecursiveMemoryEffect(), MemoryReadEffect(), MemoryWriteEffect())


@amended
class ParallelOp(stock.ParallelOp):
    """Runs its region on every gang of a device."""

    region = region_def()
    traits = _effects()


@amended
class SerialOp(stock.SerialOp):
    """Runs its region on one thread of a device."""

    region = region_def()
    traits = _effects()


@amended
class KernelsOp(stock.KernelsOp):
    """Runs its region on a device, as whatever kernels the compiler makes of it."""

    region = region_def()
    traits = _effects()


@amended
class DataOp(stock.DataOp):
    """Keeps data on a device while its region runs on the host."""

    traits = _effects()


@amended
class HostDataOp(stock.HostDataOp):
    """Gives its region the device addresses of data."""

    traits = _effects()


@amended
class TerminatorOp(stock.TerminatorOp):
    """Ends a region that yields nothing."""

    traits = traits_def(IsTerminator(), Pure())
