"""
flang forgets `acc declare` and `omp declare target` for the variables of a module that was compiled
before, so a region would take the host's value of such a scalar. This marks the text of its IR
with what is needed to put that right.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_TOP_LEVEL = re.compile(r'^(?=  ")', re.M)
_DECLARATION = re.compile(r'"(?:hl)?fir\.declare".*uniq_name = "_QM([^A-Z"]+)E([^A-Z"]+)"}>(?= :)')
_DIRECTIVE = re.compile(r"^!\$acc declare (create|copyin|device_resident|link)\((\w+)\)", re.M)
_CLAUSES = {"device_resident": "acc_declare_device_resident", "link": "acc_declare_link"}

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


def restore_declare_clauses(fir: str, folders: Sequence[Path]) -> str:
    """Marks the declarations in generic text. Module files are looked for in the folders."""

    @cache
    def clauses_in(module: str) -> dict[str, str]:
        files = (folder / f"{module}.mod" for folder in folders)
        text = next((file.read_text("utf-8", "replace") for file in files if file.is_file()), "")
        return {name: _CLAUSES.get(how, f"acc_{how}") for how, name in _DIRECTIVE.findall(text)}

    def restore(function: str) -> str:
        has_directives = '"acc.' in function

        def mark(declaration: re.Match[str]) -> str:
            clause = clauses_in(declaration[1]).get(declaration[2])
            # Without directives, only an allocation matters.
            if clause is None or not (has_directives or "allocatable" in declaration[0]):
                return declaration[0]
            return f"{declaration[0]} {{acc.declare = #acc.declare<dataClause = {clause}>}}"

        return _DECLARATION.sub(mark, function)

    return "".join(map(restore, _TOP_LEVEL.split(fir)))
