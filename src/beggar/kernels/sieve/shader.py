"""The sieve as a WebGPU shader: `burst`, run on `Lanes` that write WGSL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from beggar.kernels.sieve.burst import STEPS, burst
from beggar.kernels.sieve.hands import BURSTS_TO_SHIFT, LEADER_WORDS, POOL, SHIFT, WORDS
from beggar.kernels.sieve.layout import LASTED, OVER, TO_DEAL, Games, Layout
from beggar.kernels.sieve.words import FINISHED, ROOM
from beggar.kernels.vector.lanes import Lanes, Logic, Operand
from beggar.kernels.vector.memory import Fields

WORKGROUP = 64
_SIGNS = {"add": "+", "sub": "-", "and_": "&", "or_": "|", "xor": "^", "shl": "<<", "lshr": ">>"}


def shader(layout: Layout) -> str:
    """Write a shader that plays some tasks as `word_player` does, within WebGPU's default limits.

    An invocation of `main` plays one word, so with `words` as `WORDS` times the tasks, dispatch
    `words / WORKGROUP` workgroups. Each binding of group 0 is a storage buffer of u32, in rows:

    0. `leaders`: the `coded` arrays of some leaders' pools, one after another.
    1. `others`: the same for the other player.
    2. `tasks`: for each, the places of its two pools in those, its games and its patience.
    3. `span`: the burst at which this dispatch starts, and the one before which it ends.
    4. `state`: `layout.fields` rows of `words`, which hold the games between dispatches.
    5. `progress`: one row of `words`, with the bursts that each has played, or `FINISHED`.
    6. `notes`: `1 + ROOM` rows of `words`. Each task has `WORDS` columns, for `surviving_deals`.

    The last three start as zeros, and must have just these sizes. Dispatch one span after another,
    from burst 0, until every word is `FINISHED`. One that is neither that nor at the end of the
    span was cut short by the driver, and its games are spoilt.
    """
    fields, planes = range(layout.fields), (layout.leader_cards + 1) * layout.card_bits
    other_words = layout.penalty_cards - layout.leader_cards + 1
    lines: list[str] = []
    burst(
        Games(layout, _Places(lines, [f"field{n}" for n in fields]).take),
        _Places(lines, [f"leader{n}" for n in range(planes)]),
        list(_Places(lines, [f"others[other + {n}u]" for n in range(other_words)])),
        _Written(lines, "patience"),
        STEPS,
    )
    load = "\n".join(f"var field{n} = state[{n}u * words + word];" for n in fields)
    store = "\n".join(f"state[{n}u * words + word] = field{n};" for n in fields)
    # They change only at a shift. To read them for each burst halves a software driver's rate.
    read_leaders = "\n".join(
        f"let leader{n} = leaders[leader + {n * LEADER_WORDS}u];" for n in range(planes)
    )
    play, busy = "\n".join(lines), f"(field{TO_DEAL} | ~field{OVER}) != 0u"
    return f"""\
@group(0) @binding(0) var<storage, read> leaders: array<u32>;
@group(0) @binding(1) var<storage, read> others: array<u32>;
@group(0) @binding(2) var<storage, read> tasks: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> span: vec2<u32>;
@group(0) @binding(4) var<storage, read_write> state: array<u32>;
@group(0) @binding(5) var<storage, read_write> progress: array<u32>;
@group(0) @binding(6) var<storage, read_write> notes: array<u32>;

@compute @workgroup_size({WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
  let word = id.x;
  let words = arrayLength(&progress);
  if progress[word] == {FINISHED}u {{ return; }}
  let task = tasks[word / {WORDS}u];
  let column = word % {WORDS}u;
  let patience = task.w;
  let until = span.y;
  var bursts = span.x;
  var noted = notes[word];
{load}
  if bursts == 0u {{
    field{OVER} = ~0u;
    field{TO_DEAL} = (task.z + {WORDS - 1}u - column) / {WORDS}u;
  }}
  while bursts < until && {busy} {{
    let shifts = bursts / {BURSTS_TO_SHIFT}u;
    let leader = task.x * {planes * LEADER_WORDS}u + column + shifts * {SHIFT}u % {WORDS}u;
{read_leaders}
    for (; bursts < min(until, (shifts + 1u) * {BURSTS_TO_SHIFT}u); bursts++) {{
      let other = (task.y * {POOL}u + bursts % {POOL}u) * {other_words}u;
{play}
      for (var bits = field{LASTED}; bits != 0u && noted < {ROOM}u; bits &= bits - 1u) {{
        noted++;
        notes[noted * words + word] = 32u * (bursts - patience) + firstTrailingBit(bits);
      }}
    }}
  }}
{store}
  notes[word] = noted;
  progress[word] = select({FINISHED}u, bursts, {busy});
}}
"""


class _Written(Lanes):
    """These lanes are a named value in a shader. Making one adds its line to `lines`."""

    is_wide = False

    def __init__(self, lines: list[str], expression: str) -> None:
        self._lines, self.name = lines, f"v{len(lines)}"
        lines.append(f"let {self.name} = {expression};")

    def _apply(self, operation: str, other: Operand) -> Lanes:
        if operation in _SIGNS:
            return _Written(self._lines, f"{self.name} {_SIGNS[operation]} {_text(other)}")
        return _Written(self._lines, f"i32({self.name}) {operation} i32({_text(other)})")

    def pick(self, yes: Lanes, no: Lanes) -> Lanes:
        """WGSL has no logic of three inputs, and this is the shortest form in two."""
        return no ^ (yes ^ no) & self

    def choose(self, yes: Operand, no: Operand) -> Lanes:
        return _Written(self._lines, f"select({_text(no)}, {_text(yes)}, {self.name})")

    def repeat(self, times: int, logic: Logic, values: Sequence[Lanes]) -> Sequence[Lanes]:
        assert not values, "the sieve keeps all that it changes in fields"
        self._lines.append(f"for (var turn = 0u; turn < {times}u; turn++) {{")
        logic(values)
        self._lines.append("}")
        return values

    def _unused(self, high: Operand = 0) -> NoReturn:
        raise NotImplementedError("a shader has only the operations that the sieve needs")

    widen = halves = trailing_zeros = lowest_place = _unused


def _text(operand: Any) -> str:
    return operand.name if isinstance(operand, _Written) else f"{operand % 2**32}u"


class _Places(Fields):
    """These fields are variables of a shader, or elements of its buffers."""

    def __init__(self, lines: list[str], places: Sequence[str]) -> None:
        super().__init__(len(places))
        self._lines, self._places = lines, places

    def _read(self, row: int) -> Lanes:
        return _Written(self._lines, self._places[row])

    def _write(self, row: int, lanes: Any) -> None:
        self._lines.append(f"{self._places[row]} = {lanes.name};")
