#!/usr/bin/env bash
# What `make test-vm` runs, as root, inside its virtual machine.
set -uo pipefail
export PATH=/opt/venv/bin:$PATH
failed=0

# Each runs its arguments in another way.
as_root() { "$@"; }
as_logged_in_user() { su - student -s /bin/bash -c "cd $PWD && PATH=$PATH ${*@Q}"; }
as_user_with_no_session() {
    setpriv --reuid student --regid student --init-groups env -i "PATH=$PATH" HOME=/home/student "$@"
}
as_delegated_service() {
    systemd-run --quiet --wait --pipe --same-dir --uid student -p Delegate=yes -E "PATH=$PATH" "$@"
}

# guarantees HOW SANDBOX CLOCK NUMBER_OF_WEAKER_GUARANTEES
guarantees() {
    echo "== $2, ${1//_/ }"
    "$1" python -P -c '
import sys
from arena.sandbox.choose import choose_sandbox
from arena.sandbox.probe import find_enforced, weaker_guarantees
sandbox = choose_sandbox(sys.argv[1], ()).open()
found, weaker = find_enforced(sandbox), weaker_guarantees(sandbox)
missing = [limit for limit, holds in found.limits.items() if not holds]
print(f"Clock: {found.clock}. Not enforced: {missing}.", *weaker, sep="\n")
sys.exit([found.clock, str(len(weaker))] != sys.argv[2:] or bool(missing and not weaker))
' "${@:2}" || failed=1
}

containment() {
    guarantees "$@"
    "$1" env ARENA_NO_SKIPS=1 ARENA_TEST_EMULATED=1 pytest -q --color=no -p no:cacheprovider -W ignore --tb=short -m "" \
        -k "$2 and not java" \
        tests/sandbox/test_{containment,limits,system_calls}.py || failed=1
}

containment as_root bubblewrap cgroup 0
containment as_logged_in_user bubblewrap cgroup 0
containment as_user_with_no_session bubblewrap "process tree" 3
guarantees as_delegated_service bubblewrap cgroup 0
containment as_root docker cgroup 0
containment as_logged_in_user docker cgroup 0
exit $failed
