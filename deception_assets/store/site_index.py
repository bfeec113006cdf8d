"""The index through which seasons' sites find each other: the seasons, and who pitched in each.

A season's site comes with an index of itself alone. Sites are joined by merging those into a
shared one, and by replacing each site's `where.js`, which says where its index is.
"""

import json
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

from deception_assets.levels import LEVELS, Level

INDEX, WHERE, HOME_PAGE = "seasons.js", "where.js", "index.html"
OPENING, CLOSING = b"loaded(", b");\n"
REDIRECT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={path}index.html">
<title>Deception</title>
<p><a href="{path}index.html">{label}</a></p>
</html>
"""


class Season(NamedTuple):
    level: Level
    season: int
    label: str
    pages: list[str]
    path: str = ""  # from the index's folder to the season's


def own_index(season: Season, pitchers: Iterable[tuple[Any, ...]]) -> dict[str, bytes]:
    """Return the files of a site that stands alone. `pitchers` are ids, names and teams."""
    return {INDEX: _index([season], [[*pitcher, [0]] for pitcher in pitchers])} | pointer("")


def pointer(folder: str) -> dict[str, bytes]:
    """Return the file that sends a season's pages to the index in `folder`, as seen from there."""
    return {WHERE: f"const INDEX_FOLDER = {json.dumps(folder)};\n".encode()}


def shared_index(own: Mapping[str, bytes]) -> dict[str, bytes]:
    """Merge seasons' own indexes, given by their paths, and add a page that opens the newest."""
    found = []
    for path, content in own.items():
        index = json.loads(content.removeprefix(OPENING).removesuffix(CLOSING))
        found.append((Season(**index["seasons"][0] | {"path": path}), index["pitchers"]))
    found.sort(key=lambda pair: (-pair[0].season, LEVELS.index(pair[0].level)))
    everyone: dict[int, list[Any]] = {}
    for place, (_, pitchers) in enumerate(found):
        for pitcher, name, team, _ in pitchers:  # his newest name and team are kept
            everyone.setdefault(pitcher, [pitcher, name, team, []])[-1].append(place)
    seasons = [season for season, _ in found]
    newest = min(seasons, key=lambda season: LEVELS.index(season.level))
    redirect = REDIRECT.format(path=escape(newest.path), label=escape(newest.label))
    return {INDEX: _index(seasons, list(everyone.values())), HOME_PAGE: redirect.encode()}


def joined(sites: Mapping[tuple[Level, int], Mapping[str, bytes]]) -> dict[str, bytes]:
    """Return the files of one site that has each season's in `LEVEL/SEASON/`."""
    folders = {f"{level}/{season}/": files for (level, season), files in sites.items()}
    return shared_index({path: files[INDEX] for path, files in folders.items()}) | {
        path + name: content
        for path, files in folders.items()
        for name, content in {**files, **pointer("../../")}.items()
    }


def _index(seasons: list[Season], pitchers: list[list[Any]]) -> bytes:
    index = {"seasons": [season._asdict() for season in seasons], "pitchers": pitchers}
    return OPENING + json.dumps(index, separators=(",", ":")).encode() + CLOSING
