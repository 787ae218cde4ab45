"""The policies that are stored with their tournament, so that `arena resume` continues them.

The others end with their command, or are rebuilt from a contest's current settings.
"""

from typing import Any

from arena.tournaments.policies import AddedByHand, FixedDeals, Policy, UntilVerdict
from arena.tournaments.settle import Settle
from arena.tournaments.tuning.policy import Tuning

_BY_NAME = {"compare": UntilVerdict, "tune": Tuning, "settle": Settle, "by hand": AddedByHand}


def policy_as_json(policy: Any) -> dict[str, Any] | None:
    stored = ({name: vars(policy)} for name, cls in _BY_NAME.items() if type(policy) is cls)
    return next(stored, None)


def policy_from_json(stored: dict[str, Any] | None) -> Policy:
    policies = (_BY_NAME[name](**settings) for name, settings in (stored or {}).items())
    return next(policies, FixedDeals(0))


def stored_settle(stored: dict[str, Any] | None) -> Settle | None:
    policy = policy_from_json(stored)
    return policy if isinstance(policy, Settle) else None
