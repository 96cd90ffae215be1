"""
Random CUDA kernels that rely on a warp doing one statement before the next, and their results by
that rule. A kernel whose result depends on an order that no GPU promises is drawn again.
"""

import random
from copy import deepcopy
from dataclasses import dataclass, field

SIZE, MIDDLE, ROW, MODULUS, WARP = 480, 160, 40, 1009, 32
SHAPES = [(32, 1), (32, 1), (32, 1), (20, 1), (16, 2), (8, 4), (32, 2)]
STORAGE = {"s": "s", "a": "a", "b": "b", "p": "b", "m": "m", "w": "w", "r": "r"}
"""Shared memory; an argument; a target and a pointer to it; an allocatable; rank 2; records."""
SHUFFLES = {
    "__shfl_xor(x, 3)": lambda lane, x: lane ^ 3,
    "__shfl_up(x, 5)": lambda lane, x: lane - 5 if lane >= 5 else lane,
    "__shfl_down(x, 3, 8)": lambda lane, x: lane + 3 if lane % 8 < 5 else lane,
    "__shfl(x, 7, 16)": lambda lane, x: lane // 16 * 16 + 6,
    "__shfl(x, 1 + modulo(x, 32))": lambda lane, x: x % WARP,
}
"""Each with the lane that a lane reads from."""

HEAD = f"""
module common
  implicit none
  type pair
    integer :: v, spare(2)
  end type
  integer, allocatable, device :: m(:)
  integer, pointer, device :: p(:)
contains
  attributes(device) subroutine add_to(target, value)
    integer :: target
    integer, value :: value
    target = mod(target + value, {MODULUS})
  end subroutine
  attributes(device) subroutine pull(array, to, from)
    integer :: array(*)
    integer, value :: to, from
    call add_to(array(to), array(from))
  end subroutine
  attributes(device) integer function from_module(at)
    integer, value :: at
    from_module = m(at)
  end function
end module
"""


@dataclass
class Lane:
    names: dict
    """The thread's variables, and the functions that its expressions use."""
    left: str = ""
    """`exit`, `cycle` or `return`, while the lane waits for the others."""

    def __call__(self, expression):
        return eval(expression, self.names)


@dataclass
class Machine:
    """`order` is -1 to make every free choice the other way."""

    order: int
    overlaps: bool = False
    """Whether the arms of a branch run at once, so that neither sees what the other writes."""
    memory: dict = field(default_factory=dict)

    def write(self, array, changes):
        for at, value in changes[:: self.order]:
            self.memory[STORAGE[array]][at - 1] = value

    def go_back(self, before):
        """Returns the changes that it undoes."""
        now, self.memory = self.memory, deepcopy(before)
        return [(a, at, x) for a in now for at, x in enumerate(now[a]) if x != before[a][at]]


def element(array, at):
    if array == "w":
        return f"w(mod({at} - 1, ld) + 1, ({at} - 1)/ld + 1)"
    return f"r({at})%v" if array == "r" else f"{array}({at})"


def run(statements, lanes, machine):
    for _, action in statements:
        if active := [lane for lane in lanes if not lane.left]:
            action(active, machine)


def text(statements):
    return "".join(lines + "\n" for lines, _ in statements)


class Kernel:
    """A statement is its Fortran, and a function that does it for some lanes."""

    def __init__(self, seed):
        self.name, self.random = f"warp{seed}", random.Random(seed)
        while True:
            self.shape = self.random.choice(SHAPES)
            self.arrays = self.random.sample(list(STORAGE), self.random.choice([1, 1, 2, 3]))
            self.volatile = self.random.random() < 0.2
            count = self.random.choice([1, 1, 2])
            self.may_return = count == 1 and "s" not in self.arrays
            self.phases = [self.block([], top=True) for _ in range(count)]
            self.expected = self.result(1, WARP)
            others = (-1, WARP), (1, 2 * WARP), (1, WARP, True)
            if all(self.result(*way) == self.expected for way in others):
                break

    def subscript(self, loops):
        choose = self.random.choice
        lane = choose(["g", "g", "g", "g", "g", "tx", "2*tx", "(33 - tx)", "0", "ieor(g, 1)"])
        steps = [f" + {choose(['1', '-1', '32', 'n', '0'])}*{k}" for k in loops]
        shift = choose(["0", "0", "0", "1", "-1", "n", "-n", "16", "-32"])
        return f"{MIDDLE} + {lane}{''.join(steps)} + {shift}".replace("+ -", "- ")

    def operand(self, loops):
        """In Fortran and in Python."""
        if self.random.random() < 0.3:
            return (self.random.choice(["x", "y", "t", "7", *loops]),) * 2
        array, at = self.random.choice(self.arrays), self.subscript(loops)
        calls = array == "m" and self.random.random() < 0.3
        return f"from_module({at})" if calls else element(array, at), f"read('{array}', {at})"

    def value(self, loops):
        parts = zip(self.operand(loops), self.operand(loops), strict=True)
        return [f"mod({a} + 3*{b}, {MODULUS})" for a, b in parts]

    def condition(self, loops):
        bound = self.random.choice([1, 1, 2, 5, 16, 32])
        if self.random.random() < 0.2:
            # An arm that is sure to leave its loop never meets the other, so no test is constant.
            parts = ["n + 4" if part == "7" else part for part in self.operand(loops)]
            return [f"mod({part}, 3) == 1" for part in parts]
        tests = [f"t == {bound}", f"tx == {bound}", f"tx <= {bound}", f"tx > {bound}", "tx <= n"]
        return [self.random.choice([*tests, "ty == 1", "n > 2", "mod(t, 2) == 0"])] * 2

    def store(self, loops):
        array, at = self.random.choice(self.arrays), self.subscript(loops)
        fortran, python = self.value(loops)
        line, form = f"{element(array, at)} = {fortran}", self.random.random()
        if form < 0.3:
            python = f"mod(read('{array}', {at}) + {python}, {MODULUS})"
            line = f"call add_to({element(array, at)}, {fortran})"
        elif form < 0.45 and array in "sabmr":
            source = self.subscript(loops)
            python = f"mod(read('{array}', {at}) + read('{array}', {source}), {MODULUS})"
            line = f"call pull({array}, {at}, {source})"
            if array == "r":
                line, python = f"r({at}) = r({source})", f"read('r', {source})"
        return line, lambda lanes, m: m.write(array, [(lane(at), lane(python)) for lane in lanes])

    def atomic(self, loops):
        array, at = self.random.choice(self.arrays), self.subscript(loops)

        def action(lanes, machine):
            for lane in lanes:
                machine.write(array, [(lane(at), lane(f"read('{array}', {at}) + t"))])

        return f"old = atomicAdd({element(array, at)}, t)", action

    def assignment(self, loops):
        name, (fortran, python) = self.random.choice("xy"), self.value(loops)

        def action(lanes, _):
            for lane in lanes:
                lane.names[name] = lane(python)

        return f"{name} = {fortran}", action

    def shuffle(self, loops):
        if self.may_return or self.shape == (20, 1):
            return self.assignment(loops)

        call, source = self.random.choice(list(SHUFFLES.items()))

        def action(lanes, _):
            given = [lane("x") for lane in lanes]
            for n, lane in enumerate(lanes):
                lane.names["y"] = given[n - n % WARP + source(n % WARP, given[n])]

        return f"y = {call}", action

    def jump(self, loops):
        word = self.random.choice(["exit", "cycle"] * bool(loops) + ["return"] * self.may_return)
        fortran, python = self.condition(loops)

        def action(lanes, _):
            for lane in lanes:
                lane.left = word if lane(python) else ""

        return f"if ({fortran}) {word}", action

    def branch(self, loops):
        (fortran, python), then = self.condition(loops), self.block(loops)
        otherwise = self.block(loops) if self.random.random() < 0.3 else []

        def action(lanes, machine):
            taken = [(lane, lane(python)) for lane in lanes]
            before, changes = deepcopy(machine.memory), []
            for side, statements in [(True, then), (False, otherwise)][:: machine.order]:
                run(statements, [lane for lane, holds in taken if holds == side], machine)
                changes += machine.go_back(before) if machine.overlaps else []
            for array, at, value in changes:
                machine.memory[array][at] = value

        return f"if ({fortran}) then\n{text(then)}else\n{text(otherwise)}end if", action

    def loop(self, loops):
        k, last = f"k{len(loops)}", self.random.choice(["2", "3", "n", "mod(t, 4)"])
        body = self.block([*loops, k])

        def action(lanes, machine):
            for count in range(1, max(lane(last) for lane in lanes) + 1):
                for lane in lanes:
                    lane.names[k] = count
                    if lane.left in ("", "cycle"):
                        lane.left = "exit" if count > lane(last) else ""
                run(body, lanes, machine)
            for lane in lanes:
                lane.left = lane.left if lane.left == "return" else ""

        return f"do {k} = 1, {last}\n{text(body)}end do", action

    def block(self, loops, top=False):
        kinds = {self.store: 5, self.assignment: 2, self.atomic: 0.5, self.branch: 1 + top}
        kinds |= {self.loop: (len(loops) < 2) * (0.7 + top), self.shuffle: 0.5 * top}
        kinds[self.jump] = 0.7 * (bool(loops) or self.may_return)
        count = self.random.choice([1, 2, 2, 3] if top else [1, 1, 2])
        return [kind(loops) for kind in self.random.choices([*kinds], [*kinds.values()], k=count)]

    def result(self, order, together, overlaps=False):
        """Warps may take turns, or run `together`."""
        machine = Machine(order, overlaps)
        for number, array in enumerate("sabmwr", 1):
            machine.memory[array] = [(7 * i * i + number) % MODULUS for i in range(1, SIZE + 1)]
        common = {
            "read": lambda array, at: machine.memory[STORAGE[array]][at - 1],
            "mod": lambda a, b: a % b,
            "ieor": lambda a, b: a ^ b,
            "n": 3,
        }
        width, height = self.shape
        lanes = []
        for t in range(1, width * height + 1):
            tx, ty = (t - 1) % width + 1, (t - 1) // width + 1
            own = {"t": t, "tx": tx, "ty": ty, "g": tx + self.pitch * (ty - 1), "x": t, "y": 1}
            lanes.append(Lane(common | own))
        for phase in self.phases:
            for first in range(0, len(lanes), together)[::order]:
                run(phase, lanes[first : first + together], machine)
        numbers = [n for array in machine.memory.values() for n in array]
        numbers += [0 if lane.left else lane("x + 2*y") for lane in lanes]
        return sum(i * n for i, n in enumerate(numbers, 1))

    @property
    def pitch(self):
        return 100 if self.shape == (32, 2) else self.shape[0]

    def source(self):
        """Shared memory is filled and emptied only where it is used, to keep kernels plain."""
        threads, uses_shared = self.shape[0] * self.shape[1], "s" in self.arrays
        copy = f"call syncthreads()\ndo k0 = t, {SIZE}, {threads}\n%s\nend do\ncall syncthreads()\n"
        return f"""
module {self.name}
  use common
  implicit none
contains
  attributes(global) subroutine kernel(kept, a, b, w, r, own, n, ld, pitch)
    integer, value :: n, ld, pitch
    integer :: kept({SIZE}), a({SIZE}), w(ld, *), own(*), t, tx, ty, g, x, y, k0, k1, old
    integer, target :: b({SIZE})
    type(pair) :: r({SIZE})
    integer, shared :: s({SIZE})
    {"volatile :: s, a" * self.volatile}
    tx = threadIdx%x; ty = threadIdx%y
    t = tx + blockDim%x*(ty - 1); g = tx + pitch*(ty - 1); x = t; y = 1
{(copy % "s(k0) = kept(k0)") * uses_shared}\
{"call syncthreads(); ".join(map(text, self.phases))}\
{(copy % "kept(k0) = s(k0)") * uses_shared}\
    own(t) = x + 2*y
  end subroutine
  subroutine run()
    use cudafor
    integer :: host({SIZE}, 7), i, number
    integer, device, target :: b({SIZE})
    integer, device :: s({SIZE}), a({SIZE}), w({SIZE}), own({SIZE})
    type(pair) :: pairs({SIZE})
    type(pair), device :: r({SIZE})
    host = reshape([((mod(7*i*i + number, {MODULUS}), i = 1, {SIZE}), number = 1, 7)], shape(host))
    pairs%v = host(:, 6)
    s = host(:, 1); a = host(:, 2); b = host(:, 3); m = host(:, 4); w = host(:, 5); r = pairs
    own = 0
    p => b
    call kernel<<<1, dim3{(*self.shape, 1)}>>>(s, a, b, w, r, own, 3, {ROW}, {self.pitch})
    host(:, 1) = s; host(:, 2) = a; host(:, 3) = b; host(:, 4) = m; host(:, 5) = w; pairs = r
    host(:, 6) = pairs%v
    host(:, 7) = own
    print '(a, 1x, i0)', '{self.name}', sum([(int(i, 8), i = 1, size(host))]*[host])
  end subroutine
end module
"""


def program(kernels):
    uses = [f"use {k.name}, only: run_{k.name} => run" for k in kernels]
    calls = [f"call run_{k.name}()" for k in kernels]
    main = ["program main", "use common", *uses, f"allocate (m({SIZE}))", *calls, "end"]
    return HEAD + "".join(kernel.source() for kernel in kernels) + "\n".join(main) + "\n"
