"""
flang leaves the mask of a DO CONCURRENT out of the `acc.loop` or `cuf.kernel` that it makes of
it. Only the source shows that there was one.
"""

import re
from functools import cache
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xcuf.diagnostics import CompileError, position_of

_DO = re.compile(r"(?im)(?:^|;)[ \t\d]*(?:\w+\s*:\s*)?do(?:[\s\d,]*(concurrent)\s*\(|\b)")
_LONGEST_STATEMENT = 300
"""In lines, with its directives."""


@cache
def _lines(file: str) -> list[str]:
    """Without comments, directives and continuation marks."""
    text = Path(file).read_text("utf-8-sig", "replace") if Path(file).is_file() else ""
    return re.sub(r"!.*|&", "", text).split("\n")


def _has_mask(header: str) -> bool:
    """Every item in the parentheses has a colon, except a mask."""
    depth, has_colon = 0, False
    for character in header:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            break
        if depth == 0 and character in ",:":
            has_colon = character == ":"
    return not has_colon


def check_masks(module: ModuleOp) -> None:
    for op in module.walk():
        if op.name not in ("acc.loop", "cuf.kernel") or (at := position_of(op)) is None:
            continue
        text = "\n".join(_lines(at.file)[at.line - 1 : at.line + _LONGEST_STATEMENT])
        if (found := _DO.search(text)) and found[1] and _has_mask(text[found.end() :]):
            raise CompileError(
                op, "flang 22 drops the mask of this DO CONCURRENT: write it as an IF in the loop"
            )
