"""PostgreSQL, with the guarantees that the rest of Arena has from SQLite."""

import json
import selectors
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.backends.postgresql import base, operations

from arena.text import storable

# Any number would do. An advisory lock belongs to one database.
_WRITERS_LOCK = int.from_bytes(b"arena")
_WRITES = ("INSERT", "UPDATE", "DELETE")


class _Operations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> str:
        return json.dumps(value, cls=encoder)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = _Operations
    # jsonb would reorder keys, rewrite numbers and refuse a NUL. No query looks inside a value.
    data_types = base.DatabaseWrapper.data_types | {"JSONField": "text"}

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.execute_wrappers.append(self._execute)

    def set_autocommit(self, autocommit: bool, *more: Any, **options: Any) -> None:
        """Transactions take turns, so what one has read stays true until it ends."""
        super().set_autocommit(autocommit, *more, **options)
        if not autocommit:
            try:
                with self.wrap_database_errors:
                    self.connection.execute(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
            except BaseException:
                self.close()
                raise

    def _execute(
        self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
    ) -> Any:
        arguments = sql, _without_nuls(values), many, context
        if self.in_atomic_block or not sql.startswith(_WRITES):
            return execute(*arguments)
        # A lone write waits its turn too.
        with transaction.atomic(self.alias):
            return execute(*arguments)

    def close_if_health_check_failed(self) -> None:
        """Django asks before each query, and connects again if this has closed."""
        if self.connection and self.autocommit and self._may_be_dropped() and not self.is_usable():
            self.close()

    def _may_be_dropped(self) -> bool:
        """An idle connection has nothing to read, unless the server has said goodbye."""
        if self.connection.closed:
            return True
        with selectors.DefaultSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            return bool(selector.select(0))


def _without_nuls(value: Any) -> Any:
    """PostgreSQL cannot hold a NUL in text, nor even look for one."""
    if isinstance(value, str):
        return storable(value)
    return list(map(_without_nuls, value)) if isinstance(value, list | tuple) else value
