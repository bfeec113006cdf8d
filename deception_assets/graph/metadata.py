"""What the UI shows of a table: its schema, size, origin and a preview."""

import base64
from typing import Any

import dagster as dg
import polars as pl

from deception_assets.graph.partitions import key
from deception_assets.levels import Level
from deception_assets.report.previews import board_of, top_of_board
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.site import site_folder
from deception_assets.store.staleness import Plan

PREVIEW_ROWS = 10
PREVIEW_COLUMNS = 25
SOURCE_COLUMNS = 12  # fewer, since an import describes hundreds of dates
CELL_WIDTH = 60


def column_schema(table: Table) -> dict[str, Any]:
    columns = [dg.TableColumn(c.name, str(c.dtype), c.doc) for c in table.columns]
    # Under Dagster's own key the columns come first on the page, and push a board out of sight.
    name = "columns" if board_of(table.name) else "dagster/column_schema"
    return {name: dg.TableSchema(columns)}


def preview(rows: pl.DataFrame) -> dg.TableMetadataValue:
    """Return the first rows as a table value. In Markdown, names would not stay text."""

    def cell(value: object) -> str | int | float | bool | None:
        if value is None or isinstance(value, int):
            return value
        return round(value, 4) if isinstance(value, float) else str(value)[:CELL_WIDTH]

    shown = rows.select(pl.exclude(pl.Binary))[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    records = [{k: cell(v) for k, v in row.items()} for row in shown.iter_rows(named=True)]
    schema = dg.TableSchema([dg.TableColumn(name, str(t)) for name, t in shown.schema.items()])
    return dg.MetadataValue.table([dg.TableRecord(r) for r in records], schema)


def describe(plan: Plan, node: Node) -> dict[str, Any]:
    """Return a table's metadata, which starts with its board or else with its first rows."""
    manifest, rows = plan.stored(node)[node.partition], plan.scan(node)
    described: dict[str, Any] = {}
    if isinstance(node.table, Artifact) and node.table.is_site:
        index = site_folder(plan.store, plan.level, node.season) / "index.html"
        described["open in a browser"] = dg.MetadataValue.path(index.as_uri())
    elif board := board_of(node.table.name):
        described["board"] = preview(top_of_board(board, rows, PREVIEW_ROWS))
    else:
        described["preview"] = preview(rows.head(PREVIEW_ROWS).collect())
    described |= {
        "season": node.partition,
        "dagster/row_count": manifest.rows,
        "data": "SIMULATED" if manifest.simulated else "real",
        "folder": dg.MetadataValue.path(plan.store.folder(plan.level, node.table, node.partition)),
        "read": ", ".join(map(str, plan.parents(node))),
    }
    if calibration := plan.calibration(node):
        described["calibrated on"] = calibration.label
    if node.table.fit and (why := plan.policy.why_not_shipped(node)):
        described["not shipped, because"] = why
    if manifest.recipe:
        described["recipe"] = dg.MetadataValue.json(manifest.recipe.model_dump())
    if isinstance(node.table, Artifact) and node.table.plot and (svg := node.table.plot(rows)):
        image = base64.b64encode(svg.encode()).decode()
        described["plot"] = dg.MetadataValue.md(f"![plot](data:image/svg+xml;base64,{image})")
    return described


def stored_event(
    store: Store, level: Level, source: Source, partition: str
) -> dg.AssetMaterialization:
    """Return the event for a source's partition. A date without games is shown with no rows."""
    manifest = store.manifest(level, source, partition)
    metadata: dict[str, Any] = {"dagster/row_count": manifest.rows if manifest else 0}
    if manifest:
        rows = store.scan(level, source, {partition: manifest})
        metadata["data"] = "SIMULATED" if manifest.simulated else "real"
        metadata["notes"] = dg.MetadataValue.json(manifest.notes)
        shown = rows.select(column.name for column in source.columns[:SOURCE_COLUMNS])
        metadata["preview"] = preview(shown.head(3).collect())
    return dg.AssetMaterialization(
        key(level, source),
        partition=partition,
        metadata=metadata,
        tags={"dagster/data_version": manifest.output_hash if manifest else "empty"},
    )
