"""Named API keys. A key is shown once, and only its hash is stored."""

import re
import secrets

import sqlalchemy as sa

from localcite.errors import InputError
from localcite.store.chain import Chain
from localcite.store.errors import ConflictError, NotFoundError
from localcite.store.records import Kind, Record, digest, timestamp
from localcite.store.schema import api_keys

_NAME = re.compile(r"\w[\w.@ -]{0,99}")


class ApiKey(Record):
    name: str
    pipeline: str
    can_submit: bool
    can_review: bool
    created: str
    revoked: str | None = None


class ApiKeys:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    def add(
        self,
        name: str,
        pipeline: str,
        *,
        can_submit: bool = False,
        can_review: bool = False,
        actor: str | None = None,
    ) -> str:
        """Make a key and return its secret. A name is never reused, as the log refers to it."""
        if not _NAME.fullmatch(name):
            raise InputError("a key's name is up to 100 letters, digits, spaces and . @ _ -")
        if not (can_submit or can_review):
            raise InputError("a key needs the right to submit, to review, or both")
        # 256 random bits cannot be guessed, so a fast hash is enough.
        secret = f"lc_{secrets.token_urlsafe(32)}"
        rights = {"name": name, "can_submit": can_submit, "can_review": can_review}
        row = {**rights, "pipeline": pipeline, "hash": digest(secret), "created": timestamp()}
        with self._chain.database.writing() as connection:
            if self._select(api_keys.c.name == name):
                raise ConflictError(f"a key named {name!r} exists, or once did")
            connection.execute(api_keys.insert(), row)
            self._chain.append(
                Kind.KEY, pipeline=pipeline, actor=actor, decision="added", facts=rights
            )
        return secret

    def revoke(self, name: str, actor: str | None = None) -> None:
        named = (api_keys.c.name == name) & api_keys.c.revoked.is_(None)
        with self._chain.database.writing() as connection:
            if not (keys := self._select(named)):
                raise NotFoundError(f"no key in use is named {name!r}")
            connection.execute(api_keys.update().where(named).values(revoked=timestamp()))
            self._chain.append(
                Kind.KEY,
                pipeline=keys[0].pipeline,
                actor=actor,
                decision="revoked",
                facts={"name": name},
            )

    def look_up(self, secret: str) -> ApiKey | None:
        """The key with this secret, unless it is revoked."""
        keys = self._select(api_keys.c.hash == digest(secret), api_keys.c.revoked.is_(None))
        return keys[0] if keys else None

    def all(self) -> list[ApiKey]:
        """Every key, revoked ones too."""
        return self._select()

    def _select(self, *conditions: sa.ColumnElement[bool]) -> list[ApiKey]:
        query = api_keys.select().where(*conditions).order_by(api_keys.c.name)
        with self._chain.database.reading() as connection:
            return [ApiKey(**row) for row in connection.execute(query).mappings()]
