"""Device versions of what flang leaves to the C library and to its own runtime."""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import ComplexType, IntegerType, f64, i1, i32, i64
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern
from xdsl.utils.hints import isa

from xcuf.analysis.structure import users
from xcuf.analysis.types import PTR
from xcuf.analysis.variables import REAL_MATH
from xcuf.diagnostics import position_of
from xcuf.dialects import fir, llvm, offload
from xcuf.transforms.fir_to_llvm.arrays import Array, is_contiguous
from xcuf.transforms.fir_to_llvm.complex_numbers import Complex
from xcuf.transforms.fir_to_llvm.real_math import Real, call_math
from xcuf.transforms.fir_to_llvm.scalars import convert_value
from xcuf.transforms.regions.assignments import each_element, element_of, extents_of, typed
from xcuf.transforms.regions.storage import storage_bytes
from xcuf.transforms.support.emitter import Emitter, type_of
from xcuf.transforms.support.rewriting import erase, replace
from xcuf.transforms.support.symbols import callee_of


class MathLowering(RewritePattern):
    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter) -> None:
        dialect, _, name = op.name.rpartition(".")
        name = "pow" if name == "powf" else name
        if dialect in ("math", "llvm.intr") and name in REAL_MATH:
            replace(rewriter, op, call_math(Emitter.before(op), name, *op.operands))
        elif op.name == "math.rsqrt":
            x = Real(Emitter.before(op), op.operands[0])
            replace(rewriter, op, (x.like(1) / x.apply("sqrt")).value)


class PowerLowering(RewritePattern):
    """An integer power, by repeated squaring."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter) -> None:
        callee = callee_of(op) or ""
        is_call = callee.startswith(("llvm.powi", "_FortranAcpow", "_FortranAzpow"))
        if op.name not in ("math.fpowi", "math.ipowi", "complex.powi") and not is_call:
            return
        e, (base, exponent) = Emitter.before(op), op.operands
        type = base.type

        def times(a: SSAValue, b: SSAValue) -> SSAValue:
            if isa(type, ComplexType):
                return (Complex.of(e, a) * Complex.of(e, b)).value
            return (
                e.wrapping(llvm.MulOp, a, b)
                if isinstance(type, IntegerType)
                else (Real(e, a) * Real(e, b)).value
            )

        def step(
            result: SSAValue, square: SSAValue, bits: SSAValue
        ) -> tuple[SSAValue, Sequence[SSAValue]]:
            result = e.select(e.compare("ne", e.and_(bits, 1), 0), times(result, square), result)
            bits = e.binary(llvm.LShrOp, bits, 1)
            return e.compare("ne", bits, 0), [result, times(square, square), bits]

        part = type.element_type if isa(type, ComplexType) else type
        one = convert_value(e, e.const(1, part), type)
        power = e.while_([one, base, e.apply("llvm.abs", exponent, e.const(0, i1))], step)[0]
        if isa(type, ComplexType):
            inverse = (Complex.of(e, one) / Complex.of(e, power)).value
        elif isinstance(type, IntegerType):
            is_unit = e.or_(e.compare("eq", base, 1), e.compare("eq", base, -1))
            inverse = e.select(is_unit, power, 0)
        else:
            inverse = (Real(e, one) / Real(e, power)).value
        replace(rewriter, op, e.select(e.compare("slt", exponent, 0), inverse, power))


def checked_malloc(e: Emitter, size: SSAValue, op: Operation) -> SSAValue:
    address = e.apply("malloc", e.max(size, 1), result=PTR)
    with e.if_(e.is_null(address)):
        e.insert(offload.FailOp(f"{position_of(op)}: out of memory for an array in device code"))
    return address


def _frees(storage: SSAValue) -> list[Operation]:
    found: list[Operation] = []
    for user in users(storage):
        if isinstance(user, fir.FreememOp):
            found.append(user)
        elif isinstance(user, fir.DeclareOp | fir.ConvertOp | fir.EmboxOp | fir.BoxAddrOp):
            found += _frees(user.results[0])
    return found


class HeapLowering(RewritePattern):
    """A temporary that is freed where it was made is as good as a local array, and cheaper."""

    @op_type_rewrite_pattern
    def match_and_rewrite(
        self, op: fir.AllocmemOp | fir.FreememOp, rewriter: PatternRewriter
    ) -> None:
        e = Emitter.before(op)
        if isinstance(op, fir.FreememOp):
            e.call("free", op.heapref)
            rewriter.erase(op)
            return
        frees = _frees(op.results[0])
        if (
            len(frees) == 1
            and frees[0].parent is op.parent
            and "fir.must_be_heap" not in op.attributes
        ):
            erase(frees[0])
            address = e.value(fir.AllocaOp(op.in_type, op.shape, op.typeparams))
        else:
            address = checked_malloc(e, storage_bytes(e, op), op)
        replace(rewriter, op, e.value(fir.ConvertOp(address, op.results[0].type)))


def _modulo(e: Emitter, call: Operation) -> SSAValue:
    a, p = (Real(e, value) for value in call.operands[:2])
    rest = a.apply("fmod", p)
    opposite = e.binary(llvm.XOrOp, a.test("olt", 0), p.test("olt", 0))
    return (rest + p).where(e.and_(rest.test("une", 0), opposite), rest).value


def _exponent(e: Emitter, x: Real) -> SSAValue:
    return e.select(x.test("oeq", 0), 0, e.add(call_math(e, "ilogb", x.value, result=i32), 1))


def _scaled(e: Emitter, x: SSAValue, power: SSAValue) -> SSAValue:
    return call_math(e, "ldexp", x, e.resize(e.max(e.min(power, 1 << 14), -(1 << 14)), i32))


def _fraction(e: Emitter, call: Operation) -> SSAValue:
    return _scaled(e, call.operands[0], e.sub(0, _exponent(e, Real(e, call.operands[0]))))


def _digits(x: SSAValue) -> tuple[int, int]:
    """The bits of the significand, and the exponent of TINY."""
    return (53, -1022) if x.type == f64 else (24, -126)


def _spacing(e: Emitter, call: Operation) -> SSAValue:
    x = Real(e, call.operands[0])
    digits, lowest = _digits(x.value)
    power = e.select(x.test("oeq", 0), lowest, e.max(e.sub(_exponent(e, x), digits), lowest))
    return _scaled(e, x.like(1).value, power)


def _norm2(e: Emitter, call: Operation) -> SSAValue:
    array, total = typed(call.operands[0]), e.value(fir.AllocaOp(call.results[0].type))
    e.store(e.const(0, call.results[0].type), total)
    with each_element(e, extents_of(e, array)) as subscripts:
        values = (e.value(fir.LoadOp(a)) for a in (total, element_of(e, array, subscripts)))
        e.store(call_math(e, "hypot", *values), total)
    return e.value(fir.LoadOp(total))


def _size(e: Emitter, call: Operation) -> SSAValue:
    return e.product([dim.extent for dim in Array.of_box(e, typed(call.operands[0])).dims])


def _is_associated_with(e: Emitter, call: Operation) -> SSAValue:
    pointer, target = (Array.of_box(e, typed(box)) for box in call.operands)
    same = e.and_(
        e.not_(e.is_null(pointer.base)),
        e.compare("eq", *(convert_value(e, a.base, i64) for a in (pointer, target))),
    )
    for a, b in zip(pointer.dims, target.dims, strict=True):
        steps = e.or_(e.compare("eq", a.extent, 1), e.compare("eq", a.stride, b.stride))
        sizes = e.and_(e.compare("eq", a.extent, b.extent), e.compare("sgt", a.extent, 0))
        same = e.and_(same, e.and_(steps, sizes))
    return same


def _is_contiguous(e: Emitter, call: Operation) -> SSAValue:
    array = Array.of_box(e, typed(call.operands[0]))
    return is_contiguous(e, array, len(array.dims))


def _nearest_integer(e: Emitter, call: Operation) -> SSAValue:
    return e.create(
        llvm.FPToSIOp, [e.apply("llvm.round", call.operands[0])], type_of(call.results[0])
    )


def _stop(e: Emitter, call: Operation) -> None:
    e.insert(offload.FailOp(f"{position_of(call)}: device code stopped"))


Expansion = Callable[[Emitter, Operation], SSAValue | None]
_EXPANSIONS: dict[str, Expansion] = {
    "llvm.lround": _nearest_integer,
    "llvm.llround": _nearest_integer,
    "_FortranAStopStatement": _stop,
    "_FortranAStopStatementText": _stop,
    "_FortranAReportFatalUserError": _stop,
    "_FortranASize": _size,
    "_FortranAIsContiguous": _is_contiguous,
    "_FortranAPointerIsAssociatedWith": _is_associated_with,
}
_OF_REALS: dict[str, Expansion] = {
    "ModReal": lambda e, call: call_math(e, "fmod", *call.operands[:2]),
    "ModuloReal": _modulo,
    "Norm2_": _norm2,
    "Fraction": _fraction,
    "Spacing": _spacing,
    "Scale": lambda e, call: _scaled(e, *call.operands),
    "SetExponent": lambda e, call: _scaled(e, _fraction(e, call), call.operands[1]),
    "RRSpacing": lambda e, call: _scaled(
        e, e.apply("llvm.fabs", _fraction(e, call)), e.const(_digits(call.operands[0])[0], i32)
    ),
}
for _kind in (4, 8):
    _EXPANSIONS.update({f"_FortranA{name}{_kind}": expand for name, expand in _OF_REALS.items()})
    for _result in (4, 8):
        _EXPANSIONS[f"_FortranAExponent{_kind}_{_result}"] = lambda e, call: e.resize(
            _exponent(e, Real(e, call.operands[0])), type_of(call.results[0])
        )


class RuntimeCallLowering(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: fir.CallOp | llvm.LroundOp, rewriter: PatternRewriter) -> None:
        name = "llvm.lround" if isinstance(op, llvm.LroundOp) else callee_of(op) or ""
        name = ".".join(name.split(".")[:2])
        if (expand := _EXPANSIONS.get(name)) is not None:
            result = expand(Emitter.before(op), op)
            replace(rewriter, op, *([] if result is None else [result]))


PATTERNS: list[RewritePattern] = [
    MathLowering(),
    PowerLowering(),
    HeapLowering(),
    RuntimeCallLowering(),
]
