"""The home page, and the ways in."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from arena.contest.people import accounts
from arena.errors import Refused
from arena.store import models
from arena.web.site import forms, throttle
from arena.web.site.access import Role, Visit
from arena.web.site.pages import one_page_of, page


def welcome_path(account: models.Account) -> str:
    """Works once: Django's token depends on the password, which using it sets."""
    return reverse("welcome", args=[account.pk, default_token_generator.make_token(account)])


def home(visit: Visit) -> HttpResponseBase:
    contests = models.Contest.objects.order_by("-id")
    tournaments = models.Tournament.objects.filter(contest=None).order_by("-id")
    if visit.role is not Role.TEACHER:
        allowed = Q(public=True)
        if account := visit.account:
            own = models.Student.objects.filter(account=account, left=False).values("contest")
            allowed |= Q(pk__in=own) | Q(pk__in=account.assists.values("pk"))
        contests = contests.filter(allowed)
        tournaments = tournaments if settings.LOCAL_ONLY else tournaments.filter(public=True)
    listed = tournaments.values("pk", "name", "game", "created", "public")
    return page(
        visit,
        "home",
        contests=contests,
        paged=one_page_of(visit, listed, 30),  # type: ignore[arg-type]
        form=forms.NewContest(),
        can_publish=visit.role is Role.TEACHER and not settings.LOCAL_ONLY,
    )


def sign_in(visit: Visit) -> HttpResponseBase:
    request = visit.request
    form = forms.SignIn(request.POST or None)
    if form.is_valid():
        name, address = accounts.as_username(form.cleaned_data["username"]), _address(visit)
        limits = [
            (throttle.SIGN_IN_BY_PAIR, (name, address)),
            (throttle.SIGN_IN_BY_ADDRESS, address),
            (throttle.SIGN_IN_BY_NAME, name),
        ]
        for limit, key in limits:
            limit.spend(key)
        account = auth.authenticate(request, username=name, password=form.cleaned_data["password"])
        if isinstance(account, models.Account):
            for limit, key in limits:
                limit.refund(key)
            return _enter(visit, account)
        form.add_error(None, "That name and password do not match. Your teacher can reset it.")
    return page(visit, "sign_in", form=form)


def sign_out(visit: Visit) -> HttpResponseBase:
    auth.logout(visit.request)
    return redirect("home")


def welcome(visit: Visit, number: int, token: str) -> HttpResponseBase:
    account = models.Account.objects.filter(pk=number).first()
    if not account or not default_token_generator.check_token(account, token):
        raise Refused("This link has been used, or is too old. Sign in, or ask for a new one.")
    form = forms.Welcome(visit.request.POST or None, initial={"username": account.username})
    if form.is_valid():
        unused = models.Account.objects.filter(pk=number, password=account.password)
        account.username = accounts.as_username(form.cleaned_data["username"])
        account.set_password(form.cleaned_data["password"])
        with transaction.atomic():
            if models.Account.objects.filter(username=account.username).exclude(pk=number).exists():
                form.add_error("username", "Somebody else has that name. Choose another.")
            elif unused.update(username=account.username, password=account.password):
                return _enter(visit, account)
    return page(visit, "form", heading="Welcome to Arena", form=form, button="Make my account")


def join(visit: Visit) -> HttpResponseBase:
    form = forms.Join(visit.request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        throttle.JOIN_BY_ADDRESS.spend(_address(visit))
        try:
            contest = accounts.contest_of_code(given["code"])
            # Hashed first: a whole class joins at once, and each then holds the store only briefly.
            password = make_password(given["password"])
            with transaction.atomic():
                account = accounts.join(contest, given["name"], given["identifier"])
                account.password = password
                account.save()
        except Refused as error:
            form.add_error(None, str(error))
        else:
            throttle.JOIN_BY_ADDRESS.refund(_address(visit))
            messages.success(
                visit.request, f"You have joined. Your user name is {account.username}."
            )
            return _enter(visit, account)
    return page(visit, "form", heading="Join a contest", form=form, button="Join")


def change_password(visit: Visit) -> HttpResponseBase:
    if not (account := visit.account):
        return redirect("sign-in")
    form = forms.ChangePassword(visit.request.POST or None)
    if form.is_valid():
        throttle.SIGN_IN_BY_PAIR.spend(account.pk)
        if account.check_password(form.cleaned_data["old"]):
            account.set_password(form.cleaned_data["password"])
            account.save()
            auth.update_session_auth_hash(visit.request, account)
            messages.success(visit.request, "Your password is changed.")
            return redirect("home")
        form.add_error("old", "That is not your password.")
    return page(visit, "form", heading="Change your password", form=form, button="Change it")


def _address(visit: Visit) -> str:
    return str(visit.request.META.get("REMOTE_ADDR"))


def _enter(visit: Visit, account: models.Account) -> HttpResponseBase:
    auth.login(visit.request, account)
    wanted = visit.request.GET.get("next", "")
    if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None):
        return redirect(wanted)
    if student := models.Student.objects.filter(account=account, left=False).first():
        return redirect("team", student.contest_id, student.team_id)
    return redirect("home")
