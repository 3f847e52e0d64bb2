"""How a command's words are told apart: options, their values, and deals that start with a dash."""

import re

import click

# An option is words joined by single dashes, unless they are all of card letters.
_OPTION = re.compile(r"-[0-9]+|--?(?![-jqkaxc]*$)[a-z]+(-[a-z]+)*(=.*)?", re.DOTALL | re.IGNORECASE)


class Command(click.Command):
    """This takes deals anywhere among its options, and refuses a value that would be dropped."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, click.Option)]
        with_values = {flag: each for each in options if not each.is_flag for flag in each.opts}
        named: list[str] = []
        others: list[str] = []
        seen, words = set(), iter(args)
        for word in words:
            if word == "--":
                others += words
            elif not _OPTION.fullmatch(word):
                others.append(word)
            else:
                named.append(word)
                flag = word.partition("=")[0]
                if flag in seen and not (with_values[flag].multiple or ctx.resilient_parsing):
                    raise click.UsageError(f"{flag} is given twice: give it once.", ctx)
                seen |= {flag} & with_values.keys()
                if word in with_values:
                    if (value := next(words, None)) is None:
                        return super().parse_args(ctx, named)  # which says what is missing
                    named.append(value)
        return super().parse_args(ctx, [*named, "--", *others] if others else named)


class Group(click.Group):
    command_class = Command
