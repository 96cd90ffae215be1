"""Damaged or oversized IR gets a diagnostic, and never another exception."""

import contextlib
import os
import random
import re

import pytest
from harness import ROOT, xcuf
from xdsl.utils.exceptions import DiagnosticException, ParseError

from xcuf.syntax import limits, parse, to_text

SAMPLES = sorted((ROOT / "tests" / "filecheck" / "dialects").glob("*/ops*.mlir"))
ROUNDS = int(os.environ.get("XCUF_TEST_FUZZ_ROUNDS", "60"))
ODD = [
    "",
    "-1",
    "0",
    "9" * 30,
    "0x",
    "1.5",
    '"',
    '"\\ff"',
    "<<<",
    "*",
    "?",
    "[]",
    "()",
    "unit",
    "é",
]


def damage(text, chance):
    tokens = re.findall(r"\s+|[%@#!^]?[\w.]+|.", re.sub(r"(?m)^\s*//.*\n", "", text))
    places = [n for n, token in enumerate(tokens) if not token.isspace()]
    place, other = chance.sample(places, 2)
    alike = [t for t in tokens if t[0] == tokens[place][0]]
    tokens[place] = chance.choice(["", chance.choice(ODD), tokens[other], chance.choice(alike)])
    return "".join(tokens)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_one_damaged_token(sample, ctx):
    chance, parts, accepted = random.Random(sample.name), sample.read_text().split("// -----"), 0
    for _ in range(ROUNDS):
        text = damage(chance.choice(parts), chance)
        with contextlib.suppress(ParseError, DiagnosticException):
            module = parse(ctx, text, "damaged")
            module.verify()
            accepted += bool(to_text(module, generic=False, locations=False))
    assert accepted < ROUNDS


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("builtin.module {" * 100_000, f"{limits.DEEPEST_NESTING}"),
        ("func.func private @f(" + "!fir.ref<" * 100_000, f"{limits.DEEPEST_NESTING}"),
        ("module attributes {a.b = " + "[" * 100_000, f"{limits.DEEPEST_NESTING}"),
        ("%0 = arith.constant dense<1> : tensor<99999999999xi64>", "2 GiB"),
    ],
    ids=["regions", "types", "attributes", "constant"],
)
def test_limit(text, limit, tmp_path):
    (tmp_path / "big.mlir").write_text(text)
    done = xcuf(tmp_path, "-c", "big.mlir")
    assert done.returncode == 1
    assert re.match(rf"big.mlir:1:\d+: error: .*{limit}", done.stderr)


def test_string_with_no_end(ctx):
    with pytest.raises(ParseError, match="closing string"):
        parse(ctx, 'module attributes {a.b = "' + "x" * 1000 + "}", "open")


def test_oversized_file_is_not_read(tmp_path):
    with (tmp_path / "big.mlir").open("wb") as file:
        file.truncate(limits.LARGEST_TEXT + 1)
    assert limits.TOO_LARGE in xcuf(tmp_path, "-c", "big.mlir").stderr
