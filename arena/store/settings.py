"""Django's settings."""

from typing import Any

from arena.store.home import DATABASE_NAME, home

INSTALLED_APPS = ["arena.store"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_TZ = True
USE_I18N = False
TIME_ZONE = "UTC"
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home() / DATABASE_NAME,
        # IMMEDIATE: a writer waits its turn, where a deferred one would fail half way.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60},
        "CONN_MAX_AGE": None,
    }
}
