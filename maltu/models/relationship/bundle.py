"""A relationship model: lexical scores, the forest above them, and its calibration."""

import math
import threading
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from maltu.files import data_file
from maltu.models.archive import Archive, BundleError
from maltu.models.linear import LinearModel
from maltu.models.relationship.evidence import COLUMNS, substance
from maltu.models.relationship.vetting import flaw_of
from maltu.people import AGES, RELATIONSHIPS, Relationship

DEFAULT_BUNDLE = data_file(__file__, "default.maltu")
# Added to the forest's vote shares before their logarithm, so that no class is ever ruled out.
VOTE_FLOOR = 0.02
MOST_PRIORS = 3  # of one cue in a stretch


class Calibration(NamedTuple):
    """Log-odds of a class = substance * (forest * log(its vote share) + lexical * its lexical score) + offset,
    plus each prior for every message that shows its cue.
    """

    forest: float
    lexical: float
    offsets: list[float]
    priors: Sequence[tuple[str, Relationship, float]] = ()
    guessed_ages: Sequence[str] = AGES  # the bands that may be reported from wording alone


class Bundle:
    def __init__(
        self,
        lexical: LinearModel,
        forest: bytes,
        calibration: Calibration,
        lifts: dict[str, list[float]],
        about: dict[str, Any],
        columns: tuple[str, ...] = COLUMNS,
    ) -> None:
        self.lexical = lexical
        self.forest = forest
        self.calibration = calibration
        self.lifts = lifts  # for each cue, how much commoner it is in each class than in the rest
        self.about = about
        self.columns = columns
        self.fingerprint = zlib.crc32(forest + " ".join(COLUMNS).encode())
        # Columns go by name, so a bundle outlives the addition of features.
        self._positions = None if columns == COLUMNS else [COLUMNS.index(name) for name in columns]
        self._priors = [(COLUMNS.index(cue), RELATIONSHIPS.index(name), odds) for cue, name, odds in calibration.priors]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # for one row, a thread pool only spins
        options.log_severity_level = 4
        options.add_session_config_entry("session.load_model_format", "ONNX")  # the one that was vetted
        self._session = onnxruntime.InferenceSession(forest, options, providers=["CPUExecutionProvider"])
        # Passing arrays in and out costs half as much as the trees, so the forest keeps one row and one result.
        self._row, self._shares = (np.zeros((1, len(names)), np.float32) for names in (columns, RELATIONSHIPS))
        self._binding, self._voting = self._session.io_binding(), threading.Lock()
        self._binding.bind_ortvalue_input("row", onnxruntime.OrtValue.ortvalue_from_numpy(self._row))
        self._binding.bind_ortvalue_output("probabilities", onnxruntime.OrtValue.ortvalue_from_numpy(self._shares))

    def votes(self, row: list[float]) -> list[float]:
        """The forest's share for each of RELATIONSHIPS."""
        if self._positions:
            row = [row[position] for position in self._positions]
        with self._voting:
            self._row[0] = row
            self._session.run_with_iobinding(self._binding)
            shares: list[float] = self._shares.tolist()[0]
        return shares

    def votes_of_many(self, rows: NDArray[np.float32]) -> list[list[float]]:
        chosen = rows.take(self._positions, axis=1) if self._positions else rows
        shares: list[list[float]] = self._session.run(["probabilities"], {"row": chosen})[0].tolist()
        return shares

    def log_odds(self, row: list[float], scores: list[float], votes: list[float] | None = None) -> list[float]:
        forest, lexical, offsets, *_ = self.calibration
        weight = substance(row)
        odds = [
            weight * (forest * math.log(share + VOTE_FLOOR) + lexical * score) + offset
            for share, score, offset in zip(votes or self.votes(row), scores, offsets, strict=False)
        ]
        for column, number, prior in self._priors:
            if row[column]:
                odds[number] += prior * min(row[column] * row[-1], MOST_PRIORS)
        return odds

    def to_archive(self) -> Archive:
        manifest = {
            "classes": RELATIONSHIPS,
            "columns": self.columns,
            "calibration": self.calibration._asdict(),
            "lifts": self.lifts,
            "about": self.about,
        }
        return Archive(manifest, self.lexical.to_arrays("lexical"), {"forest": self.forest})

    def save(self, path: Path) -> None:
        self.to_archive().save(path)

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """The bundle at `path`, or the default one. It is tried on a row, so a bad one fails here and not in a chat."""
        path = path or DEFAULT_BUNDLE
        archive = Archive.load(path)
        try:
            if unknown := [name for name in archive.manifest["columns"] if name not in COLUMNS]:
                cure = "upgrade Maltu, or train it again"
                raise BundleError(path, f"it reads the feature {unknown[0]!r}, which this version lacks", cure)
            if path != DEFAULT_BUNDLE and (flaw := flaw_of(archive)):
                raise BundleError(path, flaw)
            bundle = cls(
                LinearModel.from_arrays(archive.arrays, "lexical"),
                archive.graphs["forest"],
                Calibration(**archive.manifest["calibration"]),
                archive.manifest["lifts"],
                archive.manifest["about"],
                tuple(archive.manifest["columns"]),
            )
            odds = bundle.log_odds([0.0] * len(COLUMNS), bundle.lexical.bias)
        except BundleError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no narrower common base
            raise BundleError(path, "it is damaged or holds no relationship model") from error
        if len(odds) != len(RELATIONSHIPS) or not math.isfinite(sum(odds)):
            raise BundleError(path, "its parts do not fit together")
        return bundle
