"""DO CONCURRENT, and the recipes for its local and reduced variables."""

from itertools import islice

from xdsl.dialects.builtin import (
    I1,
    ArrayAttr,
    DenseArrayBase,
    IndexType,
    StringAttr,
    SymbolRefAttr,
)
from xdsl.ir import IsTerminator, NoTerminator, TypeAttribute
from xdsl.irdl import IRDLOperation, opt_prop_def, prop_def, region_def, traits_def, var_operand_def
from xdsl.traits import HasParent, IsolatedFromAbove, Pure, SymbolOpInterface

from xcuf.dialects.fir.attributes import LocalitySpecifierType, LocalitySpecifierTypeAttr
from xcuf.dialects.support.bindings import BindingClause
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer


@op_definition
class DoConcurrentOp(IRDLOperation):
    """Holds the allocation of the indices of a DO CONCURRENT, and then its loop."""

    name = "fir.do_concurrent"

    region = region_def("single_block")

    assembly_format = "$region attr-dict"

    def verify_(self) -> None:
        check(
            isinstance(self.region.block.last_op, DoConcurrentLoopOp),
            "must be terminated by 'fir.do_concurrent.loop'",
        )


class ConcurrentHeader(Directive):
    """`(%i) = (%lower) to (%upper) step (%step) local(...) reduce(...)`."""

    _BOUNDS = (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"))

    def read(self, reader: Reader) -> None:
        indices = reader.parenthesized(reader.untyped_argument)
        reader.bind(indices, [IndexType()] * len(indices))
        for keyword, field in self._BOUNDS:
            reader.expect(keyword, "(")
            reader.operand_list(field)
            reader.expect(")")
        for clause in _CLAUSES:
            clause.read(reader)

    def write(self, writer: Writer) -> None:
        arguments = iter(writer.entry_arguments("region"))
        writer.parenthesized(*islice(arguments, len(writer.take_values("step"))))
        for keyword, field in self._BOUNDS:
            writer.text(keyword)
            writer.parenthesized(*writer.take_values(field))
        for clause in _CLAUSES:
            clause.write(writer, arguments)


_CLAUSES = (
    BindingClause("local", "local_vars", symbols="local_syms"),
    BindingClause(
        "reduce",
        "reduce_vars",
        symbols="reduce_syms",
        byref="reduce_byref",
        operators="reduce_attrs",
    ),
)


@op_definition
class DoConcurrentLoopOp(IRDLOperation):
    """The loops of a DO CONCURRENT. The block takes indices, then local and reduced variables."""

    name = "fir.do_concurrent.loop"

    lowerBound = var_operand_def(IndexType)
    upperBound = var_operand_def(IndexType)
    step = var_operand_def(IndexType)
    local_vars = var_operand_def()
    reduce_vars = var_operand_def()
    loopAnnotation = opt_prop_def()
    local_syms = opt_prop_def(ArrayAttr[SymbolRefAttr])
    reduce_byref = opt_prop_def(DenseArrayBase[I1])
    reduce_syms = opt_prop_def(ArrayAttr[SymbolRefAttr])
    reduce_attrs = opt_prop_def(ArrayAttr)
    region = region_def("single_block")

    irdl_options = SEGMENTS
    traits = traits_def(IsTerminator(), NoTerminator(), HasParent(DoConcurrentOp))
    assembly_format = "custom<ConcurrentHeader>() custom<NamedBody>($region) attr-dict"

    def verify_(self) -> None:
        rank = len(self.step)
        check(rank > 0, "needs at least one tuple element for lowerBound, upperBound and step")
        check(
            len(self.lowerBound) == len(self.upperBound) == rank,
            "different number of tuple elements for lowerBound, upperBound or step",
        )
        check(
            len(self.region.block.args) == rank + len(self.local_vars) + len(self.reduce_vars),
            "expects one block argument for each index, local variable and reduction",
        )
        check(
            len(self.reduce_vars) == len(self.reduce_attrs or ()),
            "mismatch in number of reduction variables and reduction attributes",
        )


@op_definition
class LocalitySpecifierOp(IRDLOperation):
    """How a LOCAL or LOCAL_INIT variable is initialised, copied and freed."""

    name = "fir.local"

    sym_name = prop_def(StringAttr)
    type = prop_def(TypeAttribute)
    locality_specifier_type = prop_def(LocalitySpecifierTypeAttr)
    init_region = region_def()
    copy_region = region_def()
    dealloc_region = region_def()

    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface())
    assembly_format = """
        $locality_specifier_type custom<Symbol>($sym_name) `:` $type (`init` $init_region^)?
        (`copy` $copy_region^)? (`dealloc` $dealloc_region^)? attr-dict
    """

    def verify_(self) -> None:
        copies = self.locality_specifier_type.data is LocalitySpecifierType.LOCAL_INIT
        check(
            bool(self.copy_region.blocks) == copies,
            "`local_init` specifiers, and no others, have a `copy` region",
        )


@op_definition
class DeclareReductionOp(IRDLOperation):
    """How a reduced variable is initialised and combined."""

    name = "fir.declare_reduction"

    sym_name = prop_def(StringAttr)
    type = prop_def(TypeAttribute)
    byref_element_type = opt_prop_def(TypeAttribute)
    allocRegion = region_def()
    initializerRegion = region_def()
    reductionRegion = region_def()
    atomicReductionRegion = region_def()
    cleanupRegion = region_def()
    dataPtrPtrRegion = region_def()

    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface())
    assembly_format = """
        custom<Symbol>($sym_name) `:` $type attr-dict-with-keyword (`alloc` $allocRegion^)?
        `init` $initializerRegion `combiner` $reductionRegion (`atomic`
        $atomicReductionRegion^)? (`cleanup` $cleanupRegion^)? (`data_ptr_ptr`
        $dataPtrPtrRegion^)?
    """

    def verify_(self) -> None:
        check(self.initializerRegion.blocks, "expects non-empty initializer region")
        check(self.reductionRegion.blocks, "expects non-empty reduction region")


@op_definition
class YieldOp(IRDLOperation):
    """Ends a region of a recipe."""

    name = "fir.yield"

    _results = var_operand_def()

    traits = traits_def(Pure(), IsTerminator(), HasParent(LocalitySpecifierOp, DeclareReductionOp))
    assembly_format = "(`(` $_results^ `:` type($_results) `)`)? attr-dict"
