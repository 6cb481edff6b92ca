"""The secret key, and what is derived from it: sealed values and keyed hashes of ids."""

import os
import secrets
import tempfile
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from platformdirs import user_config_path

from maltu.errors import MaltuError, UnreadableError
from maltu.settings import Settings

FORMAT = 1
SHORTEST_SECRET = 16
_SALT_BYTES, _NONCE_BYTES = 12, 12


def key_file() -> Path:
    # On macOS and Windows the config folder named "maltu" is the data folder.
    return user_config_path("maltu-key", appauthor=False) / "secret.key"


def _make_key_file(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as scratch:
        scratch.write(secrets.token_urlsafe(32))
        scratch.flush()
        os.fsync(scratch.fileno())
        with suppress(FileExistsError):  # of two first runs at once, both use the winner's key
            path.hardlink_to(scratch.name)


def find_secret(settings: Settings, *, create: bool) -> str:
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    path = key_file()
    if not path.exists():
        if not create:
            raise MaltuError(
                f"The database is encrypted and its key is missing; set MALTU_SECRET_KEY or restore {path}."
            )
        _make_key_file(path)
    return path.read_text("utf-8").strip()


class Cipher:
    def __init__(self, secret: str) -> None:
        if len(secret) < SHORTEST_SECRET:
            raise MaltuError(
                f"The secret key is too short; give MALTU_SECRET_KEY {SHORTEST_SECRET} characters or more."
            )
        keys = HKDF(SHA256(), 64, salt=None, info=b"maltu store").derive(secret.encode(errors="surrogateescape"))
        self._sealing, self._hashing = keys[:32], keys[32:]

    def digest(self, *parts: str | int) -> bytes:
        """Stands for an id in the database, which cannot be traced back without the key."""
        return blake2b(ascii(parts).encode(), key=self._hashing, digest_size=16).digest()

    def _aes(self, salt: bytes) -> AESGCM:
        # A key per value, as one AES-GCM key is good for only 2**32 random nonces.
        return AESGCM(blake2b(salt, key=self._sealing, digest_size=32).digest())

    def seal(self, plain: bytes, place: bytes) -> bytes:
        """Encrypt a value for one place, so that it cannot be moved to another user's row."""
        version, random = bytes([FORMAT]), os.urandom(_SALT_BYTES + _NONCE_BYTES)
        return version + random + self._aes(random[:_SALT_BYTES]).encrypt(random[_SALT_BYTES:], plain, version + place)

    def open(self, sealed: bytes, place: bytes) -> bytes:
        version, start = sealed[:1], 1 + _SALT_BYTES + _NONCE_BYTES
        if version > bytes([FORMAT]):
            raise UnreadableError("The stored data was written by a newer Maltu; upgrade Maltu to read it.")
        salt, nonce = sealed[1 : 1 + _SALT_BYTES], sealed[1 + _SALT_BYTES : start]
        try:
            return self._aes(salt).decrypt(nonce, sealed[start:], version + place)
        except (InvalidTag, ValueError):
            raise UnreadableError(
                "The stored data does not open with this key; "
                f"set MALTU_SECRET_KEY to the key it was written with, or restore {key_file()}."
            ) from None
