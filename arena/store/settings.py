"""Django's settings."""

from arena.store.engines import chosen_database

INSTALLED_APPS = ["arena.store"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_TZ = True
USE_I18N = False
# `configure_django` sets it. From here, Django would replace this process's time zone with it.
TIME_ZONE = ""
DATABASES = {"default": chosen_database()}
