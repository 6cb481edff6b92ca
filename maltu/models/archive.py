"""The zip file that holds weights: a JSON manifest, NumPy arrays and ONNX graphs. Never a pickle."""

import io
import json
import math
import zipfile
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maltu.errors import MaltuError
from maltu.features import FEATURE_VERSION
from maltu.files import replacing

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 512 << 20

_MANIFEST = "manifest.json"
_BOUNDED_PACKING = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without a limit
_UNRECORDED = {"features": 1, "kiwi": "0.24"}  # what the first release's bundles were made with


class BundleError(MaltuError):
    def __init__(self, path: Path, cause: str, cure: str = "make a new one with `maltu train`") -> None:
        super().__init__(f"Cannot load the model {path}: {cause}; {cure}.")


@cache
def _versions() -> dict[str, Any]:
    return {"features": FEATURE_VERSION, "kiwi": version("kiwipiepy")}


def _refuse_a_misfit(path: Path, manifest: dict[str, Any]) -> None:
    """Weights belong to hashed morphemes, so with other features they would give wrong answers and no error."""
    if manifest["format"] > FORMAT_VERSION:
        raise BundleError(path, f"it has the newer format {manifest['format']}", "upgrade Maltu")
    made, own = _UNRECORDED | manifest, _versions()
    if made["features"] != own["features"]:
        raise BundleError(path, f"it was made for version {made['features']} of the features, not {own['features']}")
    if str(made["kiwi"]).split(".")[:2] != own["kiwi"].split(".")[:2]:
        cure = f"install kiwipiepy {made['kiwi']}, or train it again"
        raise BundleError(path, f"it was made with Kiwi {made['kiwi']}, and this is {own['kiwi']}", cure)


def _unpacked(file: zipfile.ZipFile, name: str) -> bytes:
    with file.open(name) as member:
        return member.read(file.getinfo(name).file_size)  # no further than it claims, which is what was limited


def _array(content: bytes) -> NDArray[Any]:
    """NumPy allocates whatever a header claims, so the claim is first held against the bytes that follow it."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if not dtype.itemsize or math.prod(shape) * dtype.itemsize != len(content) - stream.tell():
        raise ValueError("the header does not describe the array")
    array: NDArray[Any] = np.load(io.BytesIO(content), allow_pickle=False)
    return array


@dataclass
class Archive:
    manifest: dict[str, Any]
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    graphs: dict[str, bytes] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        """Write atomically. The same contents always give the same bytes."""
        manifest = {**self.manifest, **_versions(), "format": FORMAT_VERSION}
        members = {_MANIFEST: json.dumps(manifest, ensure_ascii=False, indent=1).encode()}
        members |= {f"{name}.onnx": graph for name, graph in self.graphs.items()}
        for name, array in self.arrays.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
        with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as file:
            for name, content in members.items():
                file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)

    @classmethod
    def load(cls, path: Path) -> "Archive":
        try:
            with zipfile.ZipFile(path) as file:
                if sum(member.file_size for member in file.infolist()) > MAX_UNPACKED_BYTES:
                    raise BundleError(path, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
                if any(member.compress_type not in _BOUNDED_PACKING for member in file.infolist()):
                    raise BundleError(path, "it was packed again with another compression", "use the original file")
                archive = cls(json.loads(_unpacked(file, _MANIFEST)))
                _refuse_a_misfit(path, archive.manifest)
                for member in file.namelist():
                    name, _, suffix = member.rpartition(".")
                    if suffix == "npy":
                        archive.arrays[name] = _array(_unpacked(file, member))
                    elif suffix == "onnx":
                        archive.graphs[name] = _unpacked(file, member)
        except OSError as error:
            raise BundleError(path, str(error.strerror).lower(), "check the path") from error
        except BundleError:
            raise
        except Exception as error:  # the zip, JSON and NumPy readers have no narrower common base
            raise BundleError(path, "it is damaged or not a Maltu bundle") from error
        return archive
