"""
flang forgets `acc declare` and `omp declare target` for the variables of a module that was compiled
before, so a region would take the host's value of such a scalar. This marks the text of its IR
with what is needed to put that right.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from xcuf.driver.excerpt import TOP_LEVEL, file_named

_DECLARATION = re.compile(
    r'"(?:hl)?fir\.declare".*uniq_name = "(?:_QM([^A-Z"]+)E([^A-Z"]+)|(?!_Q)[^"]+)"}>'
    r'(?= :.* loc\([^"]*"(.*?)":(\d+))'
)
_DIRECTIVE = re.compile(r"^!\$acc declare (create|copyin|device_resident|link)\((\w+)\)", re.M)
GLOBAL_FIRSTPRIVATE = re.compile(r'"_QM[^A-Z"]+E\w+_firstprivate_|linkName = "common"')
_TARGET = re.compile(r"^ *!\$OMP TARGET\b.*", re.M)
_FIRSTPRIVATE = re.compile(r"\bFIRSTPRIVATE\(([^)]*)")
_RECIPE = re.compile(
    r'^  "omp\.private".*E(\w+?)_firstprivate_.*\n(?:  [ ^].*\n|  }, {\n)*  }\)', re.M
)


def mark_explicit_firstprivates(fir: str, unparsed: str) -> str:
    """The IR has the same recipe for the clause as for OpenMP's implicit rule."""
    lists = (x for directive in _TARGET.findall(unparsed) for x in _FIRSTPRIVATE.findall(directive))
    names = {name.strip() for listed in lists for name in listed.split(",")}
    return _RECIPE.sub(lambda op: op[0] + " {xcuf.explicit}" * (op[1] in names), fir)


def _clause(word: str) -> str:
    return f"acc_declare_{word}" if word in ("device_resident", "link") else f"acc_{word}"


def _clause_below(file: Path, line: int) -> str | None:
    """The IR names a BIND(C) variable by its label, but says where its module file declares it."""
    lines = file.read_text("utf-8", "replace").split("\n") if file.suffix == ".mod" else []
    directive = _DIRECTIVE.match("".join(lines[line : line + 1]))
    return None if directive is None else _clause(directive[1])


def restore_declare_clauses(fir: str, folders: Sequence[Path]) -> str:
    """Marks the declarations in generic text. Module files are looked for in the folders."""

    @cache
    def clauses_in(module: str) -> dict[str, str]:
        files = (folder / f"{module}.mod" for folder in folders)
        text = next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")
        return {name: _clause(how) for how, name in _DIRECTIVE.findall(text)}

    def restore(function: str) -> str:
        has_directives = '"acc.' in function

        def mark(declaration: re.Match[str]) -> str:
            module, name, file, line = declaration.groups()
            clause = (
                clauses_in(module).get(name)
                if module
                else _clause_below(Path(file_named(file)), int(line))
            )
            # Without directives, only an allocation matters.
            if clause is None or not (has_directives or "allocatable" in declaration[0]):
                return declaration[0]
            return f"{declaration[0]} {{acc.declare = #acc.declare<dataClause = {clause}>}}"

        return _DECLARATION.sub(mark, function)

    return "".join(map(restore, TOP_LEVEL.split(fir)))
