"""Hold users' pitches against physics: put right what has one reading, and refuse the rest.

Units, signs and hands are judged outing by outing, with help from the rest of the same file, so
a file that was pasted together from several is mended in the parts that need it.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches import mirrors, units
from deception_assets.pitches.evidence import OUTING, READ, SOURCE, outing_evidence

Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)

# Up to this share of a file's pitches may be tracking faults, which don't condemn the others.
FAULTY_SHARE = 0.02
SIDEWAYS = {"trajectory": ("vx0", "ax")}
HAND_OR_SIGN = (
    "Either the throwing hand is wrong, or sideways break is not from the catcher's view, and the "
    "file doesn't show which. Mend the one that is."
)


def check_physics(rows: Rows, source: object, refuse: bool = True) -> tuple[Rows, list[str]]:
    """Return the rows in Savant's units and signs, each with the hand that threw it, and notes.

    `rows` has Savant's names and types, but may lack any column, and `pitcher_name` may stand in
    for `pitcher`. Their order and other columns are kept. `source` names the file in messages; for
    several files at once, it is an expression such as `pl.col("file")`. Raises `InputError` where
    the measurements can't be true and more than one repair, or none, would make them so.
    Without `refuse`, those measurements are left blank, with a note.
    """
    name = source if isinstance(source, pl.Expr) else pl.lit(str(source))
    check = _Check(rows.lazy(), name, FAULTY_SHARE if refuse else 1.0)
    for quantity in units.quantities():
        check.convert(quantity)
    for turned in (
        mirrors.turned_trajectory(),
        mirrors.turned_against_trajectory(),
        mirrors.turned_against_hands(),
    ):
        check.turn(turned)
    check.reject(
        pl.col("n_wild") >= (0.1 * pl.col("n")).clip(lower_bound=units.FEW),
        ("release_speed", "pfx_x", "pfx_z"),
        "speed or movement is in more than one unit within an outing",
        "Give speed in mph and movement in feet throughout.",
    )
    check.reject(
        mirrors.off_trajectory(),
        ("pfx_x", "pfx_z"),
        "the movement is not what the trajectory gives, in any unit or sign",
        "If you changed pfx_x or pfx_z on purpose, delete the columns vx0 to az.",
    )
    check.reject(
        mirrors.sinking_fastballs(),
        ("pfx_z",),
        "overhand fastballs break sharply down",
        "Vertical break must be positive upward, and leave out gravity.",
    )
    check.reject(
        mirrors.mirrored_throughout() | mirrors.hand_or_sign(),
        ("pfx_x",),
        "the pitches break as the other hand's do",
        HAND_OR_SIGN,
    )
    check.change_hands(mirrors.wrong_hand())
    if not check.notes:
        return rows, []
    mended = check.rows.drop(SOURCE)
    return (mended.collect() if isinstance(rows, pl.DataFrame) else mended), check.notes


class _Check:
    """The rows as mended so far, with the evidence that they give and what was done to them."""

    def __init__(self, rows: pl.LazyFrame, source: pl.Expr, faulty_share: float) -> None:
        self.schema, self.faulty_share = rows.collect_schema(), faulty_share
        self.key = [name for name in OUTING if name == SOURCE or name in self.schema]
        self.rows = rows.with_columns(source.alias(SOURCE))
        self.notes: list[str] = []
        self.outings = self._evidence().with_columns(metric=False)

    def convert(self, quantity: units.Quantity) -> None:
        own, *others = quantity.units
        if not self.outings.select(quantity.doubted().any()).item():
            return
        self.outings = self.outings.with_columns(unit=units.unit_of(quantity, self.outings))
        unit = pl.col("unit")
        for other in others:
            self._note(unit == other, f"{quantity.name} is in {other}", f"Converted to {own}.")
        self.reject(
            unit.is_null(),
            quantity.columns,
            f"{quantity.name} can't be in {own}, and no one other unit explains it",
            f"Give {', '.join(quantity.columns)} in {own}.",
            refresh=False,
        )
        if quantity.units is units.LENGTHS:
            metric = pl.col("metric") | unit.is_in(["metres", "centimetres"]).fill_null(False)
            self.outings = self.outings.with_columns(metric=metric)
        factor = unit.replace_strict(quantity.units, default=None, return_dtype=pl.Float64)
        self._scale(dict.fromkeys(quantity.columns, factor))

    def turn(self, turned: Mapping[str, pl.Expr]) -> None:
        flags = self.outings.lazy().select(**turned).collect().fill_null(False)
        factors: dict[str, pl.Expr] = {}
        for flag in flags:
            found = f"the sign of {flag.name} is the opposite of Savant's"
            if self._note(pl.lit(flag), found, "Turned back."):
                factor = pl.when(flag).then(-1.0).otherwise(1.0)
                factors |= dict.fromkeys(SIDEWAYS.get(flag.name, [flag.name]), factor)
        self._scale(factors)

    def reject(
        self, flag: pl.Expr, columns: Sequence[str], found: str, remedy: str, refresh: bool = True
    ) -> None:
        """Refuse the flagged outings' file, or blank those columns if they are a sliver of it."""
        flags = self.outings.lazy().select(flag.fill_null(False)).collect().to_series()
        if not flags.any():
            return
        outings = self.outings.with_columns(flag=flags)
        share = ((pl.col("n") * pl.col("flag")).sum() / pl.col("n").sum()).over(SOURCE)
        if refusals := _sentences(outings, pl.col("flag") & (share > self.faulty_share), found):
            raise InputError(f"{refusals[0]} {remedy}")
        self._note(pl.lit(flags), found, f"Left {', '.join(columns)} blank there.")
        if refresh:
            self._scale(dict.fromkeys(columns, pl.when(~flags).then(1.0)))

    def change_hands(self, wrong: pl.Expr) -> None:
        outings = self.outings.lazy().with_columns(wrong=wrong).collect()
        changed = outings.filter("wrong", pl.col("p_throws").is_in(["L", "R"]))
        for (source, given), found in changed.group_by(SOURCE, "p_throws", maintain_order=True):
            listed, real = ("left", "right") if given == "L" else ("right", "left")
            self.notes.append(
                f"{source}: {_who(found)} listed as {listed}-handed, but the release and break of "
                f"{_pitches(found)} are a {real}-hander's. Read as {real}-handed."
            )
        if changed.height:
            other = pl.col("p_throws").replace({"L": "R", "R": "L"})
            hands = changed.select(*self.key, _hand=other)
            hand = pl.coalesce("_hand", "p_throws")
            self.rows = self._joined(hands).with_columns(p_throws=hand).drop("_hand")

    def _note(self, flag: pl.Expr, found: str, done: str) -> bool:
        sentences = _sentences(self.outings, flag, found)
        self.notes += [f"{sentence} {done}" for sentence in sentences]
        return bool(sentences)

    def _scale(self, factors: Mapping[str, pl.Expr]) -> None:
        """Multiply columns by a factor for each outing, and weigh the evidence again."""
        factors = {name: factor for name, factor in factors.items() if name in self.schema}
        table = self.outings.select(*self.key, **{f"_{n}": f for n, f in factors.items()})
        if all(table[f"_{name}"].eq_missing(1).all() for name in factors):
            return
        scaled = ((pl.col(name) * pl.col(f"_{name}")).cast(self.schema[name]) for name in factors)
        self.rows = self._joined(table).with_columns(scaled).drop(f"_{name}" for name in factors)
        self.outings = self._evidence().with_columns(self.outings["metric"])

    def _joined(self, table: pl.DataFrame) -> pl.LazyFrame:
        table = table.cast({name: self.schema[name] for name in self.key if name != SOURCE})
        return self.rows.join(
            table.lazy(), on=self.key, how="left", nulls_equal=True, maintain_order="left"
        )

    def _evidence(self) -> pl.DataFrame:
        columns = (
            (pl.col(name) if name in self.schema else pl.lit(None)).cast(dtype).alias(name)
            for name, dtype in READ.items()
        )
        return outing_evidence(self.rows.select(SOURCE, *columns))


def _sentences(outings: pl.DataFrame, flag: pl.Expr, found: str) -> list[str]:
    """Say what was found in each file that has flagged outings, and where, if not throughout."""
    flagged = outings.with_columns(total=pl.col("n").sum().over(SOURCE)).filter(flag)
    sentences = []
    for (source,), rows in flagged.group_by(SOURCE, maintain_order=True):
        first, where = rows.row(0, named=True), ""
        if rows["n"].sum() < first["total"]:
            day = f" on {first['game_date']}" if first["game_date"] else ""
            where = f", for {_pitches(rows)} such as {_name(first)}'s{day}"
        sentences.append(f"{source}: {found}{where}.")
    return sentences


def _pitches(outings: pl.DataFrame) -> str:
    count = int(outings["n"].sum())
    return "1 pitch" if count == 1 else f"{count:,} pitches"


def _name(outing: Mapping[str, object]) -> str:
    unnamed = f"pitcher {outing['pitcher']}" if outing["pitcher"] else "the pitcher"
    return str(outing["pitcher_name"] or unnamed)


def _who(outings: pl.DataFrame) -> str:
    names = list(dict.fromkeys(map(_name, outings.iter_rows(named=True))))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"{', '.join(names[:5])}{more} {'is' if len(names) == 1 else 'are'}"
