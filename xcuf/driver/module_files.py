"""
flang writes the CUDA attribute of a component as a statement inside its type, and crashes when it
reads that back. The module files are corrected, with the checksums by which they name each other.
"""

import os
import re
from collections.abc import Iterable
from functools import reduce
from pathlib import Path

_HEADER = re.compile(rb"\A(.*!mod\$ v1 sum:)(\w+)\n")
_TYPE = re.compile(rb"^type\b(?!\()[^\n]*\n.*?^end type$", re.M | re.S)
_ATTRIBUTE = re.compile(rb"^(.*?)::(.*)\nattributes\((\w+)\) \w+$", re.M)
_NEED = re.compile(rb"^!need\$ \w+ n (\S+)$", re.M)


def _checksum(contents: bytes) -> bytes:
    """FNV-1a, of all that follows the first line."""
    total = reduce(lambda h, byte: (h ^ byte) * 0x100000001B3 % 2**64, contents, 0xCBF29CE484222325)
    return b"%016x" % total


def stamps_in(folder: Path) -> set[tuple[Path, tuple[int, int]]]:
    """flang replaces a module file that it changes, so the stamp is then another."""
    found = ((path, path.stat()) for path in folder.glob("*.mod") if path.is_file())
    return {(path, (status.st_ino, status.st_mtime_ns)) for path, status in found}


def correct_module_files(paths: Iterable[Path]) -> None:
    written = {path.stem.encode(): path for path in paths}
    sums: dict[bytes, bytes] = {}

    def need(line: re.Match[bytes]) -> bytes:
        name = line[1]
        return b"!need$ %b n %b" % (correct(name), name) if name in written else line[0]

    def correct(name: bytes) -> bytes:
        if name not in sums and (header := _HEADER.match(text := written[name].read_bytes())):
            old, sums[name] = text[header.end() :], header[2]
            new = _TYPE.sub(lambda type: _ATTRIBUTE.sub(rb"\1,\3::\2", type[0]), old)
            if (new := _NEED.sub(need, new)) != old:
                sums[name] = _checksum(new)
                draft = written[name].with_suffix(f".{os.getpid()}")
                draft.write_bytes(b"%b%b\n%b" % (header[1], sums[name], new))
                draft.replace(written[name])
        return sums.get(name, b"")

    for name in written:
        correct(name)
