"""
AVX2 has no mask registers, and its accesses with a mask are slow even if no lane is idle. So each
such access first tests for a full mask.
"""

import re

from xcuf.backend.llvm_ir import processor_attributes
from xcuf.backend.processors import rewrite_functions
from xcuf.runtime.abi import VECTOR_LEVELS

_PROCESSOR = VECTOR_LEVELS.get(3)
_ELEMENTS = {"f32": "float", "f64": "double", "i32": "i32", "i64": "i64"}
_ACCESS = re.compile(rf"@llvm\.masked\.((load|store)\.v(8|16|32)({'|'.join(_ELEMENTS)})\.p0)(?=\()")
"""LLVM takes a wider mask apart, bit by bit, to carry it from one block to the next."""
_START = """alwaysinline {processor} {{
  %bits = bitcast <{width} x i1> %mask to i{width}
  %is_full = icmp eq i{width} %bits, -1
  br i1 %is_full, label %plain, label %masked"""
_DEFINITIONS = {
    "load": """
define internal {type} @xcuf.{name}(ptr %at, <{width} x i1> %mask, {type} %idle) {start}
plain:
  %all = load {type}, ptr %at, align 1
  ret {type} %all
masked:
  %some = call {type} @llvm.masked.{name}(ptr %at, <{width} x i1> %mask, {type} %idle)
  ret {type} %some
}}""",
    "store": """
define internal void @xcuf.{name}({type} %value, ptr %at, <{width} x i1> %mask) {start}
plain:
  store {type} %value, ptr %at, align 1
  ret void
masked:
  call void @llvm.masked.{name}({type} %value, ptr %at, <{width} x i1> %mask)
  ret void
}}""",
}


def _definition(name: str, kind: str, width: str, element: str) -> str:
    return _DEFINITIONS[kind].format(
        name=name,
        width=width,
        type=f"<{width} x {_ELEMENTS[element]}>",
        start=_START.format(processor=processor_attributes(VECTOR_LEVELS[3]), width=width),
    )


def skip_full_masks(text: str) -> str:
    """For the text of an optimised module. The functions that it adds ask to be inlined."""
    needed: set[tuple[str, str, str, str]] = set()

    def redirect(code: str, processor: str) -> str:
        if processor != _PROCESSOR:
            return code
        needed.update(_ACCESS.findall(code))
        return _ACCESS.sub(r"@xcuf.\1", code)

    return rewrite_functions(text, redirect) + "".join(_definition(*x) for x in sorted(needed))
