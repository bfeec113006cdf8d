"""`LEVEL/site/SEASON/`: a stored table, unpacked into files for people to open."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from deception_assets.levels import Level
from deception_assets.store.declare import Artifact
from deception_assets.store.files import first_damaged, new_folder, sha256
from deception_assets.store.folder import Store
from deception_assets.store.manifest import Manifest

RECORD = ".published.json"


class Published(BaseModel):
    output_hash: str  # of the table that was unpacked
    files: dict[str, str]


def site_folder(store: Store, level: Level, season: int | str) -> Path:
    return store.root / level / "site" / str(season)


def is_published(folder: Path, manifest: Manifest) -> bool:
    try:
        record = Published.model_validate_json((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValidationError):
        return False
    return record.output_hash == manifest.output_hash and not first_damaged(folder, record.files)


def publish(store: Store, level: Level, artifact: Artifact, partition: str) -> None:
    """Unpack a stored partition, unless that is done. The caller holds its lock."""
    manifest, folder = (
        store.manifest(level, artifact, partition),
        site_folder(store, level, partition),
    )
    if not artifact.publish or not manifest or is_published(folder, manifest):
        return
    with new_folder(folder) as draft:
        artifact.publish(store.scan(level, artifact, {partition: manifest}), draft)
        paths = sorted(path for path in draft.rglob("*") if path.is_file())
        files = {path.relative_to(draft).as_posix(): sha256(str(path)) for path in paths}
        record = Published(output_hash=manifest.output_hash, files=files)
        (draft / RECORD).write_text(record.model_dump_json(), "utf-8")
