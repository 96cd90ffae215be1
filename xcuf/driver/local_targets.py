"""
When flang orders a WHERE or FORALL, it forgets that a variable on the stack is a TARGET, and lets
the assignment overwrite what a pointer has still to read. It makes no such assumption about an
address that comes from memory.
"""

import re

from xcuf.driver.excerpt import TOP_LEVEL

_TARGET = re.compile(
    r'^( +)%(\d+) = ("fir\.alloca".*\{fir\.target\} : \(.*?\) -> (!fir\.ref<.*>)( loc\(.*\)))$',
    re.M,
)
_ORDERED_LOOP = re.compile(r'"fir\.do_loop".* 0, 0>}>')


def may_be_misordered(fir: str) -> bool:
    return "{fir.target}" in fir and any(
        "!fir.ptr<" in function and _TARGET.search(function) and _ORDERED_LOOP.search(function)
        for function in TOP_LEVEL.split(fir)
    )


def _through_memory(match: re.Match[str]) -> str:
    indent, number, allocation, type, location = match.groups()
    own, cell, held = f"%own{number}", f"%cell{number}", f"%held{number}"
    pointer = type.replace("!fir.ref", "!fir.ptr", 1)
    properties = f"<{{in_type = {pointer}, operandSegmentSizes = array<i32: 0, 0>}}>"
    lines = (
        f"{own} = {allocation}",
        f'{own}.ptr = "fir.convert"({own}) : ({type}) -> {pointer}{location}',
        f'{cell} = "fir.alloca"() {properties} : () -> !fir.ref<{pointer}>{location}',
        f'"fir.store"({own}.ptr, {cell}) : ({pointer}, !fir.ref<{pointer}>) -> (){location}',
        f'{held} = "fir.load"({cell}) : (!fir.ref<{pointer}>) -> {pointer}{location}',
        f'%{number} = "fir.convert"({held}) : ({pointer}) -> {type}{location}',
    )
    return "\n".join(indent + line for line in lines)


def hide_local_targets(hlfir: str) -> str:
    """Only in the procedures that have such a statement."""
    return "".join(
        _TARGET.sub(_through_memory, function)
        if re.search(r'"hlfir\.(where|forall)"', function)
        else function
        for function in TOP_LEVEL.split(hlfir)
    )
