"""The paper's own statements, for a report to show beside the claims."""

import base64
from collections.abc import Callable
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.manuscripts import read_manuscript
from theorycheck.manuscripts.files import read_bytes
from theorycheck.manuscripts.pdf import pictures
from theorycheck.manuscripts.revision import is_same
from theorycheck.results import Printed, Results


def quote_in(results: Results, source: Path, warn: Callable[[str], None]) -> None:
    """Put today's statements in place of the stubs' copies. Without the paper, those remain."""
    try:
        statements = read_manuscript(source).statements
        regions = {each.label: each.regions for each in statements if each.regions}
        crops = pictures(read_bytes(source), list(regions.values())) if regions else []
        cropped = dict(zip(regions, crops, strict=True))
    except InputError as error:
        warn(f"The paper itself is not quoted, since its source cannot be read: {error}")
        return
    printed = {each.label: each for each in results.printed}
    for each in statements:
        earlier = printed.get(each.label)
        png, width = cropped.get(each.label, (b"", 0))
        printed[each.label] = Printed(
            label=each.label,
            name=each.name,
            text=each.text,
            page=each.page,
            place=each.place,
            picture=base64.b64encode(png).decode(),
            width=width,
            has_changed=bool(earlier and earlier.text and not is_same(earlier.text, each.text)),
        )
    results.printed = list(printed.values())
    results.statements = results.statements or [each.label for each in statements]
