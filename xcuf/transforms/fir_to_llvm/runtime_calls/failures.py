"""What ends a kernel."""

from xdsl.ir import Operation

from xcuf.diagnostics import position_of
from xcuf.dialects import offload
from xcuf.transforms.fir_to_llvm.runtime_calls.table import expands
from xcuf.transforms.support.emitter import Emitter


@expands("StopStatement", "StopStatementText", "ReportFatalUserError")
def _stop(e: Emitter, call: Operation) -> None:
    e.insert(offload.FailOp(f"{position_of(call)}: device code stopped"))
