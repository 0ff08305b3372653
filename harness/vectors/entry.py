"""A vector as a file gives it, before it is matched to a mode."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


class MalformedError(ValueError):
    """The file is not in the format that it seems to be in."""


@dataclass(frozen=True)
class Entry:
    place: str  # such as "line 12"
    labels: tuple[str, ...]  # what the file says that it is for
    fields: Mapping[str, object] = field(default_factory=dict)  # under lower-case names
    forged: bool = False
    out_of_scope: str = ""  # why no mode can use it

    def hex(self, *names: str) -> bytes | None:
        """The first of these fields that is present."""
        name = next((name for name in names if name in self.fields), None)
        if name is None:
            return None
        try:
            text = self.fields[name]
            if not isinstance(text, str):
                raise ValueError
            return bytes.fromhex(re.sub(r"\s|^0[xX]", "", text))
        except ValueError:
            raise MalformedError(f"{self.place}: {name} is not whole bytes of hex") from None
