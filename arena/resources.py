"""Find the folders that ship with Arena but lie outside its package in a checkout."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """Such folders lie inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    inside = package / f"_{folder}"
    return inside if inside.is_dir() else package.parent / folder


def proto_folder() -> Path:
    return bundled("proto") / "arena" / "protocol" / "v1"
