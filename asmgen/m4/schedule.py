"""Interleaves a block's arithmetic, loads, stores and FPU moves to avoid pipeline stalls.

An instruction takes the cycles in the table, and these take one more (the board's rules 2 to 7
and 18): a load that no access to the same memory follows, be that flash or RAM; a load straight
after a store; and an access straight after the instruction that made its address. Each unit keeps
its own order, so a state is just how far each has come, and a beam search finds the cheapest way
through within the registers there are.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.m4.instructions import INSTRUCTIONS, Unit
from asmgen.m4.memory import Place, Span
from asmgen.m4.ops import Op, Value

BEAM = 40
FPU_WEIGHT = 2  # of a cycle in the build with an FPU, against one in the build without
DUAL = INSTRUCTIONS["ldrd"].cycles
LOAD, STORE, MOVE_IN = int(Unit.LOAD), int(Unit.STORE), int(Unit.MOVE_IN)

Progress = tuple[int, ...]
Needs = tuple[tuple[int, int], ...]  # (unit, how far it must have come)


@dataclass(frozen=True)
class _Node:
    op: Op
    needs: Needs
    frees: tuple[Needs, ...]  # for each input that it may be the last to use: the other users
    defines: int
    unused: int
    due: int  # the arithmetic instructions before it in the given order


def _unit(op: Op, fpu: bool) -> Unit:
    """Without an FPU, a spare word is loaded and stored."""
    if not fpu and isinstance(op.place, Place) and op.place.in_fpu:
        return Unit.LOAD if op.outputs else Unit.STORE
    return op.unit


def stall(before: Op | None, op: Op, fpu: bool = True) -> int:
    if before is None:
        return 0
    earlier, unit = _unit(before, fpu), _unit(op, fpu)
    accesses = unit in (LOAD, STORE)
    if accesses and not op.address.isdisjoint(before.outputs):
        return 1
    if earlier == LOAD:  # LDRD and STRD overlap with nothing
        overlaps = accesses and op.cycles < DUAL and op.from_flash == before.from_flash
        return int(before.cycles < DUAL and not overlaps)
    return int(earlier == STORE and before.cycles < DUAL and unit == LOAD)


def cycles(ops: Sequence[Op], fpu: bool = True) -> int:
    pairs = zip([None, *ops], ops, strict=False)
    return sum(op.cycles + stall(before, op, fpu) for before, op in pairs)


def weighed(with_fpu: int, without: int) -> int:
    return FPU_WEIGHT * with_fpu + without


def _cells(ops: Sequence[Op]) -> dict[object, list[object]]:
    """Divides the extents into cells, so that two overlap exactly if they share one."""
    extents = {extent for op in ops for extent in op.extents}
    spans = [extent for extent in extents if isinstance(extent, Span)]
    cells: dict[object, list[object]] = {extent: [extent] for extent in extents}
    for span in spans:
        if span.offsets is not None:
            cells[span] = [(span.region, offset) for offset in span.offsets]
    own = dict(cells)
    for span in spans:
        if span.offsets is None:
            cells[span] = [cell for other in spans if span.overlaps(other) for cell in own[other]]
    return cells


def _nodes(ops: Sequence[Op]) -> list[list[_Node]]:
    queues: list[list[Op]] = [[op for op in ops if op.unit == unit] for unit in Unit]
    rank = {op: k + 1 for queue in queues for k, op in enumerate(queue)}
    maker = {value: op for op in ops for value in op.outputs}
    users: dict[Value, dict[int, int]] = {}
    for op in ops:
        for value in op.inputs:
            users.setdefault(value, {})[op.unit] = rank[op]

    cells = _cells(ops)
    writer: dict[object, Op] = {}
    readers: dict[object, list[Op]] = {}
    nodes: list[list[_Node]] = [[] for _ in Unit]
    for op in ops:
        after = [maker[value] for value in op.inputs if value in maker]
        touched = {cell for extent in op.extents for cell in cells[extent]}
        after += [writer[cell] for cell in touched if cell in writer]
        if touched and op.overwrites:
            after += [reader for cell in touched for reader in readers.pop(cell, [])]
            writer |= dict.fromkeys(touched, op)
        else:
            for cell in touched:
                readers.setdefault(cell, []).append(op)
        needs = [(int(other.unit), rank[other]) for other in dict.fromkeys(after)]
        needs += [need for value in op.inputs[: op.tied] for need in users[value].items()]
        if not op.text:  # the end of the block, which keeps the results alive
            needs = [(unit, len(queue)) for unit, queue in enumerate(queues)]
        frees = tuple(
            tuple(user for user in users[value].items() if user[0] != op.unit)
            for value in dict.fromkeys(op.inputs)
            if users[value][op.unit] == rank[op]
        )
        others = tuple(need for need in needs if need[0] != op.unit)
        unused = sum(value not in users for value in op.outputs)
        nodes[op.unit].append(
            _Node(op, others, frees, len(op.outputs), unused, len(nodes[Unit.ALU]))
        )
    return nodes


def _reached(progress: Progress, needs: Needs) -> bool:
    for unit, far in needs:  # noqa: SIM110 (the innermost loop; all() is three times slower)
        if progress[unit] < far:
            return False
    return True


Path = tuple[Op, "Path"] | None
State = tuple[int, int, Path]  # stalls, live registers, and the instructions so far, last first


def schedule(ops: Sequence[Op], registers: int, live_at_start: int) -> list[Op]:
    nodes = _nodes(ops)

    @functools.cache
    def cost(before: Op | None, op: Op) -> int:
        return weighed(stall(before, op), stall(before, op, fpu=False))

    cycle = weighed(1, 1)
    given = (0,) * len(Unit)  # the given order is known to fit, so it always stays in the beam
    beam: dict[tuple[Progress, int], State] = {(given, -1): (0, live_at_start, None)}
    for given_op in ops:
        following: dict[tuple[Progress, int], State] = {}
        for (progress, last), (stalls, live, path) in beam.items():
            for unit, queue in enumerate(nodes):
                if progress[unit] == len(queue):
                    continue
                node = queue[progress[unit]]
                # An early constant is of use only to part a store from a load.
                is_early = unit == MOVE_IN and progress[0] < node.due
                if is_early and last != STORE and node.op.place is None:
                    continue
                if not _reached(progress, node.needs):
                    continue
                now = live + node.defines
                for users in node.frees:
                    now -= _reached(progress, users)
                if now > registers:
                    continue
                total = stalls + cost(path[0] if path else None, node.op)
                key = ((*progress[:unit], progress[unit] + 1, *progress[unit + 1 :]), unit)
                if key not in following or total < following[key][0]:
                    following[key] = (total, now - node.unused, (node.op, path))
        given = tuple(far + (unit == given_op.unit) for unit, far in enumerate(given))
        # An open load has yet to pay or save its cycle, so it counts for half.
        best = sorted(
            following, key=lambda k: (2 * following[k][0] + cycle * (k[1] == LOAD), following[k][1])
        )
        kept = [*best[:BEAM], *(key for key in best[BEAM:] if key[0] == given)]
        beam = {key: following[key] for key in kept}

    path = min(beam.values(), key=lambda state: state[0])[2]
    order = []
    while path:
        order.append(path[0])
        path = path[1]
    return order[::-1]
