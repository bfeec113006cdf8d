"""What a download or a build says as it goes."""

import logging
from dataclasses import dataclass, field

log = logging.getLogger(__name__)


@dataclass
class Journal:
    """Keeps each line for the caller, and logs it at once, since the work can take an hour."""

    notes: list[str] = field(default_factory=list)

    def say(self, line: str) -> None:
        self.notes.append(line)
        log.info(line)

    def warn(self, line: str) -> None:
        self.notes.append(line)
        log.warning(line)

    def __repr__(self) -> str:
        return "\n".join(self.notes)
