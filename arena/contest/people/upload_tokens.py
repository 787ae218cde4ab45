"""The token that lets `arena upload` hand in one student's bot. Only its hash is stored."""

import hashlib
import secrets

from django.utils.crypto import salted_hmac

from arena.store import models

_PREFIX = "arena_"
_NONCE_BYTES = 16


def new_nonce() -> str:
    return secrets.token_hex(_NONCE_BYTES)


def create_token(student: models.Student, nonce: str) -> str:
    """It replaces their earlier one. A form that is sent twice has one nonce, and so one token."""
    nonce = nonce if len(nonce) == 2 * _NONCE_BYTES else new_nonce()
    token = _PREFIX + salted_hmac(__name__, f"{student.pk}/{nonce}", algorithm="sha256").hexdigest()
    models.Student.objects.filter(pk=student.pk).update(token_hash=_hash(token))
    return token


def revoke_token(student: models.Student) -> None:
    models.Student.objects.filter(pk=student.pk).update(token_hash="")


def holder_of(token: str) -> models.Student | None:
    return models.Student.objects.filter(token_hash=_hash(token), left=False).first()


def _hash(token: str) -> str:
    """A token is too long to guess, so it needs no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()
