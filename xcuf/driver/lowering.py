"""The part of the driver that needs xDSL, which is imported only for files with device code."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import BytesAttr, ModuleOp
from xdsl.universe import XDSL_UNIVERSE
from xdsl.utils.exceptions import DiagnosticException, ParseError, VerifyException

from xcuf.analysis.types import bytes_type
from xcuf.backend import host
from xcuf.diagnostics import CompileError
from xcuf.dialects import llvm
from xcuf.driver.errors import DriverError, ToolError
from xcuf.driver.sections import SECTION, pack_record
from xcuf.syntax import parse, to_text
from xcuf.transforms import pipeline
from xcuf.transforms.link import join
from xcuf.transforms.support.symbols import Symbols, device_module, find_module
from xcuf.universe import XCUF_UNIVERSE


def new_context() -> Context:
    ctx = Context()
    for name, factory in (XDSL_UNIVERSE.all_dialects | XCUF_UNIVERSE.all_dialects).items():
        ctx.register_dialect(name, factory)
    return ctx


def _verify(module: ModuleOp) -> None:
    """Names the op at fault by its position, where xDSL would print the whole module."""
    for op in module.walk(region_first=True):
        try:
            op.verify(verify_nested_ops=False)
        except VerifyException as error:
            raise CompileError(op, f"'{op.name}': {str(error).splitlines()[0]}") from None


@dataclass
class Unit:
    """One file's IR, lowered as far as it can be without the others."""

    ctx: Context
    module: ModuleOp

    @staticmethod
    def lower(text: str, name: str, *, trusted: bool) -> "Unit":
        """What flang has just printed is `trusted` to be valid."""
        ctx = new_context()
        try:
            module = parse(ctx, text, name)
            if not trusted:
                _verify(module)
            pipeline.run(pipeline.COMPILE, ctx, module)
        except ParseError as error:
            place = error.span.get_location()
            raise ToolError(f"{name}:{place.line}:{place.col + 1}: error: {error.msg}") from None
        except DiagnosticException as error:
            raise ToolError(str(error)) from None
        return Unit(ctx, module)

    def ptx(self, arch: str) -> str:
        from xcuf.backend.nvptx import emit_ptx

        try:
            pipeline.run(pipeline.LINK, self.ctx, self.module)
            return emit_ptx(find_module(self.module), arch)
        except DiagnosticException as error:
            raise ToolError(str(error)) from None

    def embed_device_code(self) -> None:
        """Leaves only host code, with the device module as text in a section of its own."""
        if (device := find_module(self.module)) is not None:
            data = pack_record(to_text(device, generic=True, locations=True))
            carrier = llvm.GlobalOp(
                bytes_type(len(data)),
                "xcuf_device_ir",
                "weak",
                0,
                True,
                value=BytesAttr(data),
                section=SECTION,
                alignment=1,
            )
            Symbols(self.module).add(carrier, self.module)
        host.remove_device_code(self.module)

    def needs_flang(self) -> bool:
        return host.needs_flang(self.module)

    def host_text(self) -> str:
        return to_text(self.module, generic=True, locations=True)

    def host_code(self, *, as_text: bool, optimised: bool) -> bytes:
        """For a module that needs no flang: an object, or LLVM IR."""
        from xcuf.backend import cpu

        try:
            code = cpu.host_module(host.llvm_ops(self.module))
        except DiagnosticException as error:
            raise ToolError(str(error)) from None
        return str(code).encode() if as_text else cpu.emit_object(code, optimised=optimised)


def link_device_code(texts: Sequence[str], arch: str) -> bytes:
    """The object with all device code of a program."""
    from xcuf.backend.image import emit_image
    from xcuf.backend.nvptx import ARCHITECTURES

    if arch not in ARCHITECTURES:
        raise DriverError(
            f"the architecture is '{arch}', but must be one of {', '.join(ARCHITECTURES)}"
        )
    ctx, module = new_context(), ModuleOp([])
    parts = [find_module(parse(ctx, text, "device code")) for text in texts]
    try:
        join(device_module(module), filter(None, parts))
        pipeline.run(pipeline.LINK, ctx, module)
        return emit_image(module, arch)
    except DiagnosticException as error:
        raise ToolError(str(error)) from None
