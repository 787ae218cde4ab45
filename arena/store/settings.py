"""Django's settings."""

from arena.store.engines import chosen_database

INSTALLED_APPS = ["arena.store"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_TZ = True
USE_I18N = False
TIME_ZONE = "UTC"
DATABASES = {"default": chosen_database()}
