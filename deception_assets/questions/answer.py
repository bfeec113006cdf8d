"""What every question returns: its frames, the label of its models, and its notes."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from deception_assets.report import export
from deception_assets.report.about import SIMULATED, About
from deception_assets.report.document import Document


@dataclass(frozen=True, kw_only=True)
class Answer(ABC):
    """A subclass adds its frames as fields, and says how they are laid out and exported.

    It can then be printed, drawn in a notebook, and saved as a page or a table.
    """

    about: About
    remarks: Sequence[str] = ()  # the notes that are particular to this answer

    @property
    def notes(self) -> list[str]:
        """All that its reader must know: the warnings about its models, and then its remarks."""
        return [*self.about.warnings, *self.remarks]

    @abstractmethod
    def document(self) -> Document:
        """Lay the answer out, for the terminal and for a page alike."""

    @abstractmethod
    def table(self) -> pl.DataFrame | pl.LazyFrame:
        """Return the rows that a .csv or .parquet file of the answer holds."""

    def as_frame(self, rows: pl.DataFrame | None = None) -> pl.DataFrame:
        """Return its table, or other rows of it, for a function that returns a bare frame.

        The frame names its models in a column, and the notes are raised as warnings.
        """
        warn_of(self.notes)
        return self.about.label((self.table() if rows is None else rows).lazy()).collect()

    def page(self) -> str:
        """Return the answer as one file of HTML."""
        from deception_assets.report.rendering import as_page

        return as_page(self.document())

    def save(self, out: export.Targets) -> Self:
        """Write each file: the page for .html, and the table for .csv or .parquet."""
        for path in export.check_targets(out):
            if path.suffix.lower() in export.PAGES:
                export.write_page(self.page(), path)
            else:
                export.write_table(self.about.label(self.table().lazy()), path)
        return self

    def __str__(self) -> str:
        from deception_assets.report.terminal import as_text

        return as_text(self.document())

    def _repr_html_(self) -> str:
        from deception_assets.report.rendering import for_notebook

        return for_notebook(self.document())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def warn_of(notes: Sequence[str]) -> None:
    """Raise notes as warnings, for a result that has no place to hold them."""
    for note in notes:
        if note != SIMULATED:  # a frame has a column for that, and a model its record
            warnings.warn(note, stacklevel=4)
