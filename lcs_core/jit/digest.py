"""The identity of the engine's source, which names the compile cache and is stored with every result."""

import functools
import hashlib
from pathlib import Path


@functools.cache
def source_digest() -> str:
    """A hash of the engine's sources, without the store's, wherever they are and whatever their line ends."""
    root = Path(__file__).parents[1]
    digest = hashlib.sha256()
    sources = [*root.rglob("*.py"), *root.rglob("*.txt")]
    for path in sorted(path for path in sources if not path.is_relative_to(root / "store")):
        digest.update(f"{path.relative_to(root).as_posix()}\0{path.read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()[:16]
