"""Who can sign in to the site."""

from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Account(AbstractBaseUser):
    USERNAME_FIELD = "username"

    # In lower case.
    username = models.CharField(max_length=150, unique=True)
    # Teaches every contest.
    is_organiser = models.BooleanField(default=False)

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()
