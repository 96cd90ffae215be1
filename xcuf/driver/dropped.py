"""
What flang leaves out of an `acc.loop` or a `cuf.kernel` without a word: the mask of a DO
CONCURRENT, and the statements between collapsed loops. Only the source still shows them.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xcuf.diagnostics import CompileError, Position, position_of
from xcuf.transforms.regions.loops import is_repeated

_DO = re.compile(r"(?:\d+\s+)?(?:\w+\s*:\s*)?do(?:\s+(\d+))?(?:[\s,]*(concurrent)\s*\(|\s|$)", re.I)
_END_DO = re.compile(r"(?:\d+\s+)?end\s*do\b", re.I)
_ACTION = re.compile(r"=|^(call|if)\b", re.I)
_STRING_OR_COMMENT = re.compile(r"""'[^'\n]*'|"[^"\n]*"|!.*""")


@cache
def _lines(file: str) -> list[str]:
    """Without strings, comments and directives. A line that goes on ends in `&`."""
    text = Path(file).read_text("utf-8-sig", "replace") if Path(file).is_file() else ""
    text = _STRING_OR_COMMENT.sub("", text)
    if Path(file).suffix.lower() in (".f", ".for", ".fpp", ".f77"):
        text = re.sub(r"(\n+) {5}[^\s0]", r"&\1", re.sub(r"(?m)^[cC*].*", "", text))
    return text.split("\n")


def _statements(start: Position) -> Iterator[str]:
    statement = ""
    for line in filter(None, map(str.strip, islice(_lines(start.file), start.line - 1, None))):
        statement += line.replace("&", " ")
        if not line.endswith("&"):
            yield from filter(None, map(str.strip, statement.split(";")))
            statement = ""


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


def _is_loose(first: re.Match[str], statements: Iterator[str], loops: int) -> bool:
    """Whether a statement stands between the outer loops of a nest, whose first DO is read."""
    labels = [first[1]]  # of the open loops; None for one that END DO ends
    for statement in statements:
        if statement.startswith("#"):
            break  # the branches of an #if cannot be counted
        if do := _DO.match(statement):
            labels.append(do[1])
            continue
        if _ACTION.search(statement) and len(labels) < loops:
            return True
        label = statement.split()[0]
        if label in labels:
            del labels[labels.index(label) :]
        elif _END_DO.match(statement):
            labels.pop()
        if not labels:
            break
    return False


def check_nothing_dropped(module: ModuleOp) -> None:
    for op in module.walk():
        if op.name not in ("acc.loop", "cuf.kernel") or (at := position_of(op)) is None:
            continue
        statements = _statements(at)
        if (do := _DO.match(next((s for s in statements if s[0] != "#"), ""))) is None:
            continue
        if do[2] and _has_mask(do.string[do.end() :]):
            raise CompileError(
                op, "flang 22 drops the mask of this DO CONCURRENT: write it as an IF in the loop"
            )
        inner = op.regions[0].blocks[0].args[1:]
        is_collapsed = bool(inner) and not do[2] and not any(map(is_repeated, inner))
        if is_collapsed and _is_loose(do, statements, len(inner) + 1):
            raise CompileError(op, "collapsed loops must be tightly nested, or need 'force:'")
