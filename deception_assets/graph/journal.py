"""What a download or a build says as it goes."""

import logging
import re
from dataclasses import dataclass, field

log = logging.getLogger(__name__)

YEAR = re.compile(r"\b20\d\d\b(?!-)")


@dataclass
class Journal:
    """Keeps each line for the caller, and logs it at once, since the work can take an hour."""

    notes: list[str] = field(default_factory=list)
    _seasons_warned_of: dict[str, list[str]] = field(default_factory=dict)

    def say(self, line: str) -> None:
        self.notes.append(line)
        log.info(line)

    def warn(self, line: str) -> None:
        self.notes.append(line)
        log.warning(line)

    def warn_once(self, line: str) -> None:
        """Warn, unless the same was said of another season. `sum_up` then names those."""
        seasons = self._seasons_warned_of.setdefault(YEAR.sub("", line), [])
        if not seasons:
            self.warn(line)
        seasons += YEAR.findall(line)[:1] or [""]

    def sum_up(self) -> None:
        for line, (first, *others) in self._seasons_warned_of.items():
            if others := [season for season in dict.fromkeys(others) if season != first]:
                table = line.removeprefix("Warning: ").split()[0]
                self.say(f"What was said of {table} {first} also holds for {', '.join(others)}.")
        self._seasons_warned_of.clear()

    def __repr__(self) -> str:
        return "\n".join(self.notes)
