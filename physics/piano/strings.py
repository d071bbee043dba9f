"""The tuned kernel: a unison's stiff, lossy strings, stepped in vector lanes.

    v[i] ← (1 − air) v[i] + wire (v[i+1] − 2 v[i] + v[i−1]) + Σ a[r] (w[i+r] − w[i−1−r]) + felt
    w[i] ← w[i] + v[i+1] − v[i]

w is the slope and v the velocity (see `voice`). The strings share one end on a bridge that gives
way in proportion to their summed force, and is pushed by other keys (see `bridge`). It moves a
little sideways as it does, and so trades energy with the modes of a second plane. `plain` is the
same scheme without the tuning.
"""

from collections.abc import Callable

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.lanes import (
    LANES,
    differenced,
    load,
    loader,
    shuffler,
    slid,
    splat,
    store,
    total,
)
from antinode.physics.piano.hammer import meet, press
from antinode.physics.piano.stretching import stretch
from antinode.physics.piano.voice import ARMED, EDGE, FLYING, INAUDIBLE_FORCE, PLANE_ROWS, RESTING

# Rows of `forces`, in newtons; but PUSH is given, as the metres that other keys move the bridge.
BRIDGE, FELT, STRETCH, KEY_BED, PUSH = range(5)
FORCE_ROWS = 5


@realtime
def _strike_point_height(voice: Record) -> float:
    height = 0.0
    for string in range(voice.width):
        displacement = 0.0
        for lane in range(string, LANES, voice.width):
            for row in range(voice.rows):
                height += voice.spread[row, lane] * displacement
                displacement += voice.slope[EDGE + row, lane]
    return height


@realtime
def _hammer_flies(voice: Record) -> bool:
    hammer = voice.hammer
    if hammer.phase == ARMED:
        hammer.wait -= 1
        if hammer.wait < 0:
            meet(hammer, _strike_point_height(voice))
    return hammer.phase == FLYING


@realtime
def _apply_hammer(voice: Record) -> float:
    """Correct a step that was taken without the felt, and return the felt's force."""
    w, v, spread = voice.slope, voice.velocity, voice.spread
    travel = splat(0.0)
    for row in range(voice.rows):
        travel += load(spread, row) * load(v, EDGE + row)
    force = press(voice.hammer, total(travel))
    if force:
        push = splat(force * voice.point_give)
        for row in range(voice.rows):
            here, after = push * load(spread, row), push * load(spread, row + 1)
            store(v, EDGE + row, load(v, EDGE + row) + here)
            store(w, EDGE + row, load(w, EDGE + row) + (after - here))
    return force


@realtime
def _swing_sideways(plane: Record, damping: Floats, travel: Floats) -> None:
    for row in range(PLANE_ROWS):
        force, turn = load(plane.force, row), load(plane.turn, row)
        motion = (load(plane.keep, row) - damping) * load(plane.motion, row) + turn * force
        store(plane.motion, row, motion)
        store(plane.force, row, force - turn * motion - load(plane.stiffness, row) * travel)


def _stepper(width: int, reach: int) -> Callable[[Record, Floats, int, int], None]:
    """The kernel for one folding and one stencil, both of which are constants in it."""
    # Across a fold a row continues in the next segment's lanes; past an end it takes `beyond`.
    from_previous = shuffler([*range(LANES, LANES + width), *range(LANES - width)])
    from_next = shuffler([*range(width, LANES), *range(2 * LANES - width, 2 * LANES)])
    load_taps, load_window = loader(reach), loader(2 * reach)

    @realtime
    def step(voice: Record, forces: Floats, start: int, stop: int) -> None:
        w, v, end = voice.slope, voice.velocity, EDGE + voice.rows
        keep = splat(1 - voice.air_loss - voice.damping - 2 * voice.wire_loss)
        share, zero = splat(voice.wire_loss), splat(0.0)
        damping, bridge_give = splat(voice.damping), splat(voice.bridge_give)
        stretched, taps = voice.struck and voice.stretching.cell_count, load_taps(voice.taps, 0)
        for n in range(start, stop):
            flying = voice.hammer.phase != RESTING and _hammer_flies(voice)
            forces[STRETCH, n] = stretch(voice) if stretched else 0.0
            pull = load(voice.plane.force, 0)
            for row in range(1, PLANE_ROWS):
                pull += load(voice.plane.force, row)
            for r in range(reach - 1, -1, -1):  # a hinged end mirrors the slopes
                first, last = load(w, EDGE + r), load(w, end - 1 - r)
                store(w, EDGE - 1 - r, from_previous(last, first))
                store(w, end + r, from_next(first, last))
                pull += load(voice.bridge_taps, r) * last
            force = forces[BRIDGE, n] = total(pull)
            travel = bridge_give * splat(force) + splat(forces[PUSH, n])
            _swing_sideways(voice.plane, damping, travel)

            here = load(v, EDGE)
            before = from_previous(load(v, end - 1), zero - load(v, EDGE + 1))
            store(v, end, from_next(here, zero))
            # One pass does both updates: the old slopes that it still needs are in the window.
            window, behind = load_window(w, EDGE - reach), zero
            for i in range(EDGE, end):
                after = load(v, i + 1)
                new = differenced(keep * here + share * (before + after), taps, window)
                store(v, i, new)
                store(w, i - 1, window[reach - 1] + (new - behind))
                window = slid(window, load(w, i + reach))
                before, here, behind = here, after, new
            beyond = from_next(load(v, EDGE), travel * load(voice.present, 0))
            store(w, end - 1, window[reach - 1] + (beyond - behind))
            forces[FELT, n] = 0.0
            if flying:
                store(voice.spread, voice.rows, from_next(load(voice.spread, 0), zero))
                forces[FELT, n] = _apply_hammer(voice)

    return step


_single = _stepper(1, 6)
_bichord_5, _bichord_6 = _stepper(2, 5), _stepper(2, 6)
_trichord_3, _trichord_4, _trichord_5 = _stepper(4, 3), _stepper(4, 4), _stepper(4, 5)


@realtime
def ring(voice: Record, forces: Floats, start: int, stop: int) -> None:
    """Take steps `start` to `stop`, writing each one's bridge and felt force, in newtons."""
    if voice.width == 1:
        _single(voice, forces, start, stop)
    elif voice.width == 2 and voice.reach == 5:
        _bichord_5(voice, forces, start, stop)
    elif voice.width == 2:
        _bichord_6(voice, forces, start, stop)
    elif voice.reach == 3:
        _trichord_3(voice, forces, start, stop)
    elif voice.reach == 4:
        _trichord_4(voice, forces, start, stop)
    else:
        _trichord_5(voice, forces, start, stop)


@realtime
def motion(voice: Record) -> float:
    """Σ velocity² over the unison. The second plane counts for as much as it is heard."""
    squares = sideways = splat(0.0)
    for i in range(EDGE, EDGE + voice.rows):
        squares += load(voice.velocity, i) * load(voice.velocity, i)
    for row in range(PLANE_ROWS):
        sideways += load(voice.plane.motion, row) * load(voice.plane.motion, row)
    return total(squares) + total(sideways) * voice.audible / INAUDIBLE_FORCE**2
