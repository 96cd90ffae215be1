"""flang's two halves: from source to FIR, and from FIR to an object."""

import re
import shlex
import sys
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile

from xcuf.driver.declared import (
    GLOBAL_FIRSTPRIVATE,
    mark_explicit_firstprivates,
    restore_declare_clauses,
)
from xcuf.driver.dropped import LOOP_OP, check_nothing_dropped
from xcuf.driver.errors import ToolError
from xcuf.driver.excerpt import file_named
from xcuf.driver.local_targets import hide_local_targets, may_be_misordered
from xcuf.driver.module_files import correct_module_files, stamps_in
from xcuf.driver.options import Options
from xcuf.driver.runtime import fortran_modules, front_end
from xcuf.driver.tools import require_flang, run

_GENERIC_TEXT = ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
_OPENMP = ("-fopenmp-version=52", "-fopenmp-targets=nvptx64-nvidia-cuda")
_CONTINUATION = re.compile(r"&\n *(?:!\$\w+)? *&")
_NOISE = re.compile(
    r"^.*warning: (OpenMP support for version|overriding the module target).*\n", re.M
)
_LOCATED = re.compile(r'^(error|warning): loc\((?:fused<.*?>\[)?"(.*?)":(\d+):(\d+).*?\): ', re.M)
_NOT_IMPLEMENTED = re.compile(
    r"\S*flang/lib/\S+:\d+: not yet implemented: (.*)\nLLVM ERROR: aborting"
)


def _tidy(messages: str) -> str:
    """flang's messages, in the usual `file:line:column: error:` form."""
    messages = _LOCATED.sub(
        lambda at: f"{file_named(at[2])}:{at[3]}:{at[4]}: {at[1]}: ", _NOISE.sub("", messages)
    )
    return _NOT_IMPLEMENTED.sub(r"flang 22 has not implemented: \1", messages)


def _unparse(arguments: Sequence[str | Path]) -> str:
    """The parse tree as Fortran, with one statement or directive on each line."""
    return _CONTINUATION.sub("", run([front_end(), "-fc1", *arguments, "-fdebug-unparse"]).stdout)


@dataclass
class Flang:
    """flang, set up for one source file."""

    options: Options
    source: Path

    @cached_property
    def _flags(self) -> list[str]:
        """What flang's own driver would give its compiler. Without these, loops stay scalar."""
        options = self.options
        models = ["-fopenmp"] * options.openmp + ["-fopenacc"] * options.openacc
        command = [require_flang(), "-###", *options.flags, *models, "-c", "-x", "f95", "/dev/null"]
        try:
            plan = run(command).stderr
        except ToolError as error:
            plan = str(error)
        line = next((line for line in plan.splitlines() if '"-fc1"' in line), None)
        if line is None or "error: " in plan:
            raise ToolError("\n".join(x for x in plan.splitlines() if "error: " in x))
        words = shlex.split(line)[2:]
        if "-v" in options.flags:
            sys.stderr.write(plan)
        return [word for word in words[: words.index("-o")] if word != "-emit-obj"]

    def _run(self, arguments: Sequence[str | Path]) -> None:
        try:
            messages = _tidy(run([front_end(), "-fc1", *arguments]).stderr)
        except ToolError as error:
            raise ToolError(_tidy(f"{error}\n")) from None
        # flang goes on after some errors in a directive, with the wrong code.
        if re.search(r"^(\S.*: )?error: ", messages, re.M):
            raise ToolError(messages)
        sys.stderr.write(messages)

    def _source_flags(self) -> list[str]:
        flags = ["-I", str(fortran_modules())]
        if self.options.has_cuda(self.source):
            flags += ["-x", "cuda"]
        if self.options.openacc:
            # flang's own conversion drops masks, and refuses loops that branch.
            flags += ["-mmlir", "--openacc-do-loop-to-acc-loop=false"]
        if self.options.openmp:
            given = any(flag.startswith("-fopenmp-version") for flag in self._flags)
            flags += [*_OPENMP[given:], "-mmlir", "--enable-delayed-privatization-staging"]
        return flags

    def _folders(self, *flags: str) -> list[Path]:
        return [Path(value) for flag, value in pairwise(self._flags) if flag in flags]

    @contextmanager
    def _writing_modules(self) -> Generator[None]:
        folder = [Path(), *self._folders("-module-dir")][-1]
        before = stamps_in(folder) if self.options.has_cuda(self.source) else None
        yield
        if before is not None:
            correct_module_files([path for path, _ in stamps_in(folder) - before])

    def _emit(self, arguments: Sequence[str | Path], stage: str, output: Path) -> str:
        form = [word for flag in _GENERIC_TEXT for word in ("-mmlir", flag)]
        self._run([*arguments, *form, f"-emit-{stage}", "-o", output])
        return output.read_text("utf-8", "surrogateescape")

    def emit_ir(self, output: Path, stage: str = "fir") -> str:
        """FIR is made as for `-O2` whatever the level, so kernels have loops, not library calls."""
        level = [] if self.options.optimised or stage != "fir" else ["-O2"]
        flags = [*self._flags, *level, *self._source_flags(), self.source]
        with self._writing_modules():
            text = self._emit(flags, stage, output)
            if stage == "fir" and may_be_misordered(text):
                hlfir = hide_local_targets(self._emit([*flags, "-w"], "hlfir", output))
                with NamedTemporaryFile(suffix=".mlir") as hidden:
                    Path(hidden.name).write_text(hlfir, "utf-8", "surrogateescape")
                    text = self._emit([*self._flags, *level, hidden.name], "fir", output)
            if LOOP_OP.search(text):
                check_nothing_dropped(self.source, _unparse(flags), text)
            if '"omp.target"' in text and GLOBAL_FIRSTPRIVATE.search(text):
                text = mark_explicit_firstprivates(text, _unparse(flags))
        if self.options.openacc:
            text = restore_declare_clauses(text, [Path(), *self._folders("-I", "-module-dir")])
        output.write_text(text, "utf-8", "surrogateescape")
        return text

    def compile_source(self, output: Path, action: str) -> None:
        with self._writing_modules():
            self._run([*self._flags, *self._source_flags(), action, self.source, "-o", output])
        is_free_form = self.source.suffix.lower() == ".f90" and "-ffixed-form" not in self._flags
        if action == "-E" and "-P" in self._flags and is_free_form:
            # flang indents for fixed form, which hides from Meson the macros that it asks about.
            output.write_bytes(re.sub(rb"(?m)^ {6}", b"", output.read_bytes()))

    def compile_ir(self, fir: Path, output: Path, action: str = "-emit-obj") -> None:
        self._run([*self._flags, action, fir, "-o", output])
