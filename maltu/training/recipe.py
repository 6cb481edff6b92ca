"""How a file of weights is made, and what from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from maltu.files import PACKAGE
from maltu.models.archive import Archive, BundleError


def files(*patterns: str) -> list[Path]:
    """The package's files that match."""
    return [path for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]


def _digests(root: Path, paths: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): sha256(path.read_bytes()).hexdigest() for path in paths}


@dataclass(frozen=True)
class Recipe:
    weights: Path
    fit: Callable[[Path], Archive]  # given the folder of public sets
    inputs: Sequence[Path] = ()  # training text, and the word lists behind the features; grammar tables count as code
    public_sets: Sequence[str] = ()  # within that folder
    downloads: bool = False  # so it is made again only when it is outdated or asked for by name

    def make(self, data: Path) -> None:
        # Taken first, so that a file edited during the fit shows as changed.
        sources = {
            "inputs": _digests(PACKAGE, self.inputs),
            "public_sets": _digests(data, (data / name for name in self.public_sets)),
        }
        archive = self.fit(data)
        archive.manifest |= sources
        archive.save(self.weights)

    def outdated(self) -> list[str]:
        """The inputs that were changed, added or removed since the weights were made, or why they do not load."""
        try:
            recorded = Archive.load(self.weights).manifest.get("inputs", {})
        except BundleError as error:
            return [str(error)]
        current = _digests(PACKAGE, self.inputs)
        return sorted(name for name in recorded | current if recorded.get(name) != current.get(name))
