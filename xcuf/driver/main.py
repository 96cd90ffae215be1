"""The entry point. Outputs are made in a temporary folder, and moved into place when complete."""

import gc
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xcuf.driver.compile import compile_file
from xcuf.driver.errors import DriverError
from xcuf.driver.link import link
from xcuf.driver.options import USAGE, Options, parse_options

_INTERRUPTED = 130


def _deliver(made: Path, destination: Path) -> None:
    """A running program can be unlinked, though not written to. `/dev/null` must not be."""
    if str(destination) == "-":
        sys.stdout.buffer.write(made.read_bytes())
    elif destination.exists() and not destination.is_file():
        destination.write_bytes(made.read_bytes())
    else:
        destination.unlink(missing_ok=True)
        shutil.move(made, destination)


def _build(options: Options, work: Path) -> int:
    objects: dict[Path, Path] = {}
    for number, source in enumerate(options.sources):
        (folder := work / str(number)).mkdir()
        objects[source] = folder / f"{source.stem}.o"
        compile_file(options, source, objects[source], folder)
        if options.emit:
            _deliver(objects[source], options.output or Path("-"))
        elif options.compile_only:
            _deliver(objects[source], options.output or Path(objects[source].name))
    if options.emit or options.compile_only:
        return 0

    program = work / "program"
    inputs = [str(objects[word]) if isinstance(word, Path) else word for word in options.link_line]
    link(options, inputs, program, work)
    if options.output is not None or options.run_arguments is None:
        _deliver(program, program := options.output or Path("a.out"))
    if options.run_arguments is None:
        return 0
    status = subprocess.run([program.absolute(), *options.run_arguments]).returncode
    return status if status >= 0 else 128 - status


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    own = words[: words.index("--")] if "--" in words else words
    if "--help" in own or "-h" in own:
        print(USAGE, end="")
        return 0
    if "--version" in own:
        from importlib.metadata import version

        print(f"xcuf {version('xcuf')}")
        return 0
    gc.disable()  # the IR is one large cycle, which lives as long as the process
    try:
        options = parse_options(words)
        with tempfile.TemporaryDirectory(prefix="xcuf-") as work:
            return _build(options, Path(work))
    except DriverError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"xcuf: error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 1
