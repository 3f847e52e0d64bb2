"""Pages for a browser. Each is one file, made from `templates/`, and loads nothing from afar.

Whatever fills a template is escaped, so a user's text stays text.
"""

from functools import cache

import jinja2

from beggar.formats.wording import counted


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("beggar.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["counted"] = counted
    environment.tests["a"] = lambda value, kind: type(value).__name__ == kind
    return environment


def filled(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)
