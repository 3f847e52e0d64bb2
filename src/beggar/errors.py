"""The one error that bad input raises."""


class BeggarError(ValueError):
    """Bad input, or a file or machine that cannot be used. The message names cause and fix."""


def quoted(text: object, limit: int = 40) -> str:
    """Show a user's text in a message: short, on one line, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def printable(text: str) -> str:
    """With control characters escaped, so that it can neither drive a terminal nor break SVG."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
