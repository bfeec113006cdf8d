"""The one download loop, which the commands, the Dagster assets and the studies all run."""

from collections.abc import Callable, Iterable

from deception_assets.errors import DeceptionError, InputError
from deception_assets.levels import Level
from deception_assets.store.declare import Request, Source, Table

Stored = tuple[Level, Source, str]  # and the partition


def download(
    request: Request, tables: Iterable[Table], on_stored: Callable[[Stored], object]
) -> list[DeceptionError]:
    """Fetch the sources among `tables`, and return what failed. One doesn't stop the others."""
    failures = []
    for source in tables:
        if isinstance(source, Source) and source.fetch and not request.store.simulated:
            try:
                for partition in source.fetch(request):
                    on_stored((request.level, source, partition))
            except InputError:
                raise
            except DeceptionError as error:
                failures.append(error)
    return failures
