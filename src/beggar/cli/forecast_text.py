"""What `beggar forecast` prints."""

from rich.cells import cell_len

from beggar.formats.wording import counted, wrapped
from beggar.game.rules import get_rules
from beggar.results import forecast_words as words
from beggar.results.forecast import Forecast


def describe(result: Forecast) -> str:
    pace = f"That assumes {words.pace(result)} (--pace)." if result.finished else ""
    after = "\n".join([words.how_long(result), pace, _basis(result)])
    return "\n".join([*_chances(result), "", *wrapped(after)])


def _chances(result: Forecast) -> list[str]:
    """Give a line for each player, in the order of their seats."""
    chances = [words.chance(result, seat) for seat in range(len(result.names))]
    name_width, chance_width = max(map(cell_len, result.names)), max(map(len, chances))
    lines = ["Who wins" if result.is_certain else "Chance of winning"]
    for seat, (name, chance) in enumerate(zip(result.names, chances, strict=True)):
        held = len(result.table.hands[seat].cards)
        remark = counted(held, "card") + (", leads" if seat + 1 == result.table.leader else "")
        padded = name + " " * (name_width - cell_len(name))
        lines.append(f"  {padded}  {chance:>{chance_width}}" + (f"  ({remark})" if held else ""))
    return lines


def _basis(result: Forecast) -> str:
    rules = result.rules
    setting = f"{str(rules).capitalize()} rules"
    if rules.deck != get_rules(str(rules)).deck:
        setting += f", deck {rules.deck}"
    source = f"From {counted(result.games, 'game')} with seed {result.seed}."
    if result.is_certain:
        source = "What is known fixes every card, so this is certain."
    piles = "piles scooped" if result.scoop else "piles kept in order (or try --scoop)"
    return f"{setting}, with {piles}.\n{source}"
