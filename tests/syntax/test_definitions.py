"""The dialects as Python passes see them."""

import subprocess
import sys
from pathlib import Path

import pytest
from xdsl.dialects.builtin import BytesAttr, ModuleOp, SymbolRefAttr, f32, i1, i8, i32
from xdsl.ir import Block, Region

from xcuf.dialects import acc, cuf, fir, gpu, hlfir, llvm, omp
from xcuf.dialects.support.reference import pages
from xcuf.syntax import parse, to_text

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("dialect", "count"),
    [(cuf.CUF, 13), (acc.ACC, 54), (omp.OMP, 54), (fir.FIR, 95), (hlfir.HLFIR, 50)],
    ids=lambda value: getattr(value, "name", None),
)
def test_every_op_of_llvm_22_has_a_sample(ctx, dialect, count):
    samples = (ROOT / "tests/filecheck/dialects").glob("*/ops*.mlir")
    used = {type(op) for path in samples for op in parse(ctx, path.read_text(), path.name).walk()}
    assert len(list(dialect.operations)) == count
    assert [op.name for op in dialect.operations if op not in used] == []


def test_reference_pages_are_current():
    """Renew them with `python -m xcuf.dialects.support.reference docs/dialects`."""
    for name, text in pages().items():
        assert (ROOT / "docs/dialects" / name).read_text() == text


def test_cuf_needs_no_other_model():
    code = "import sys, xcuf.dialects.cuf, xcuf.syntax; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout
    assert not {name.rpartition(".")[2] for name in modules.split()} & {"acc", "omp", "hlfir"}


@pytest.mark.parametrize(
    "wrap",
    [fir.ReferenceType, fir.HeapType, fir.BoxType, lambda type: fir.SequenceType(type, [None])],
)
def test_types_are_equal_by_their_parameters(wrap):
    assert wrap(f32) == wrap(f32) != wrap(i32)
    assert len({wrap(f32), wrap(f32), wrap(i32)}) == 2


def test_recursive_records(ctx):
    def record(scalar):
        text = f"%0 = fir.undefined !fir.type<list{{next:!fir.ptr<!fir.type<list>>,x:{scalar}}}>"
        return parse(ctx, text, "in").ops.first.results[0].type

    floats = record("f32")
    assert floats.fields[0][1].type.fields[1] == ("x", f32)
    assert floats == record("f32") != record("i32")


def test_an_op_without_a_location_gets_its_place(ctx):
    text = 'func.func @f(%go: i1) {\n  fir.if %go {\n  }\n    "func.return"() : () -> ()\n}\n'
    places = [str(op.location) for op in parse(ctx, text, "f.mlir").ops.first.walk()]
    assert places == [f'loc("f.mlir":{place})' for place in ("1:1", "2:3", "2:3", "4:5")]


def test_constructors_build_valid_ops(ctx):
    block, done = Block(arg_types=[i32, llvm.LLVMPointerType()]), Block([llvm.ReturnOp()])
    n, pointer = block.args
    array = fir.SequenceType(f32, [None])
    relaxed = llvm.AtomicOrdering.MONOTONIC
    block.add_ops(
        [
            memory := fir.AllocmemOp(array, [n]),
            shape := fir.ShapeShiftOp([n, n]),
            box := fir.EmboxOp(memory, fir.BoxType(array), shape),
            slot := fir.AllocaOp(fir.BoxType(array)),
            fir.StoreOp(box, slot),
            loaded := fir.LoadOp(slot),
            fir.BoxDimsOp(loaded, n),
            fir.IsPresentOp(loaded),
            address := fir.BoxAddrOp(loaded, fir.HeapType(array)),
            fir.CallOp("use", [address], [i1]),
            fir.FreememOp(address),
            fir.ConvertOp(memory, llvm.LLVMPointerType()),
            llvm.LoadOp(pointer, i32, volatile=True),
            llvm.AtomicRMWOp(llvm.AtomicBinOp.ADD, pointer, n, relaxed),
            llvm.AtomicCmpXchgOp(pointer, n, n, relaxed, relaxed),
            llvm.MemmoveOp(pointer, pointer, n),
            handle := cuf.RegisterModuleOp(SymbolRefAttr("image")),
            cuf.RegisterKernelOp(SymbolRefAttr("image", ["kernel"]), handle),
            llvm.SwitchOp(n, done, [], [(1, done, [])]),
        ]
    )
    image = gpu.ObjectAttr.of(ctx.get_attr("nvvm.target")(""), gpu.CompilationTarget.BIN, b"\xff")
    module = ModuleOp(
        [
            gpu.BinaryOp("image", [image]),
            gpu.ModuleOp(
                "kernels",
                [
                    llvm.GlobalOp(
                        llvm.LLVMArrayType(1, i8), "byte", "internal", value=BytesAttr(b"\xff")
                    )
                ],
            ),
            llvm.FuncOp(
                "start", llvm.LLVMFunctionType(block.arg_types), body=Region([block, done])
            ),
            llvm.GlobalCtorsOp(["start"], [0]),
        ]
    )
    module.verify()
    text = to_text(module, generic=False, locations=False)
    assert to_text(parse(ctx, text, "out"), generic=False, locations=False) == text
