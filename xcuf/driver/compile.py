"""From one source file to an object, or to the stage that `--emit` names."""

from pathlib import Path

from xcuf.driver.excerpt import Excerpt
from xcuf.driver.flang import Flang
from xcuf.driver.options import IR_SUFFIXES, Options


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def compile_file(options: Options, source: Path, output: Path, work: Path) -> None:
    flang, is_ir = Flang(options, source), source.suffix in IR_SUFFIXES
    action = "-emit-llvm" if options.emit == "llvm" else "-emit-obj"
    has_models = options.has_cuda(source) or options.openacc or options.openmp
    if options.emit in ("hlfir", "fir") and not is_ir:
        flang.emit_ir(output, options.emit)
        return
    if not is_ir and not has_models and options.emit != "ptx":
        flang.compile_source(output, action)
        return

    fir, excerpt = work / f"{source.stem}.fir", None
    if is_ir:
        text = _read(source)
    else:
        flang.emit_ir(fir)
        text = _read(fir)
        if (excerpt := Excerpt.of(text)) is None and options.emit != "ptx":
            flang.compile_ir(fir, output, action)
            return

    from xcuf.driver.lowering import Unit

    unit = Unit.lower(text if excerpt is None else excerpt.text, str(source), trusted=not is_ir)
    if options.emit == "ptx":
        output.write_text(unit.ptx(options.arch))
        return
    unit.embed_device_code()
    if is_ir and not unit.needs_flang():
        output.write_bytes(
            unit.host_code(as_text=options.emit == "llvm", optimised=options.optimised)
        )
        return
    text = unit.host_text()
    fir.write_text(text if excerpt is None else excerpt.rejoin(text), "utf-8", "surrogateescape")
    flang.compile_ir(fir, output, action)
