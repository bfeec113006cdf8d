"""Change the data folder's `deception.toml`."""

from typing import Any

from deception_assets.settings import SETTINGS_FILE
from deception_assets.store.files import replace_file
from deception_assets.store.folder import Store


def save_setting(store: Store, table: str, key: str, value: Any) -> None:
    """Set one key of one of the file's tables, and keep its other keys and its comments."""
    import tomlkit

    path = (store.root / SETTINGS_FILE).resolve()
    with store.lock("settings"):
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        document.setdefault(table, tomlkit.table(is_super_table=True))[key] = value
        replace_file(path, tomlkit.dumps(document).encode())
