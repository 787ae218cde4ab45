"""The fix that `arena doctor` gives, for the files and settings that each system has."""

import os
import shutil
import subprocess

import pytest

from arena.sandbox.diagnosis import Machine, fix_bubblewrap, fix_docker, fix_missing_caps
from tests.conftest import working_sandbox
from tests.support import FIRST_MOVE, write

APPARMOR = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}


def machine(folder, files=(), is_root=False, **release):
    for name, content in dict(files).items():
        write(folder / name, content)
    return Machine(folder, is_root, release)


@pytest.mark.parametrize(
    ("release", "command"),
    [
        ({"ID": "ubuntu", "ID_LIKE": "debian"}, "`sudo apt install bubblewrap`"),
        ({"ID": "rocky", "ID_LIKE": "rhel centos fedora"}, "`sudo dnf install bubblewrap`"),
        ({"ID": "nixos"}, "Install bubblewrap."),
    ],
)
def test_the_install_command_is_the_distributions(tmp_path, release, command):
    assert command in fix_bubblewrap(machine(tmp_path, **release), None)


@pytest.mark.parametrize(
    ("files", "is_root", "told"),
    [
        (APPARMOR, False, "sudo tee /etc/apparmor.d/bwrap"),
        (APPARMOR | {"etc/apparmor.d/bwrap-userns-restrict": ""}, True, "as an ordinary user"),
        (APPARMOR | {".dockerenv": ""}, True, "inside a container"),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, False, "/etc/sysctl.d/"),
        ({"proc/sys/kernel/unprivileged_userns_clone": "0\n"}, False, "userns_clone=1"),
    ],
)
def test_bubblewrap_gets_the_fix_for_its_cause(tmp_path, files, is_root, told):
    assert told in fix_bubblewrap(machine(tmp_path, files, is_root), "/usr/bin/bwrap")


@pytest.mark.parametrize(
    ("files", "engine", "told"),
    [
        ({}, None, "No Docker engine is installed"),
        ({"usr/bin/dockerd": ""}, None, "systemctl enable --now docker"),
        ({"usr/bin/podman": ""}, None, "Podman"),
        ({}, {"BuildahVersion": "1.28.2"}, "Podman"),
        ({}, {"DockerRootDir": "/var/snap/docker/common/var-lib-docker"}, "snap"),
        ({}, {"SecurityOptions": ["name=rootless"]}, "Rootless"),
        ({}, {"OperatingSystem": "Docker Desktop"}, "Docker Desktop"),
        ({".dockerenv": ""}, {"OperatingSystem": "Debian"}, "inside a container"),
    ],
)
def test_docker_gets_the_fix_for_its_cause(tmp_path, files, engine, told):
    assert told in fix_docker(machine(tmp_path, files), engine)


def test_missing_caps_get_the_fix_for_their_cause(tmp_path):
    assert "cgroup v1" in fix_missing_caps(machine(tmp_path), False)
    modern = machine(tmp_path, {"sys/fs/cgroup/cgroup.controllers": "", "run/systemd/system": ""})
    assert "Delegate=yes" in fix_missing_caps(modern, False)
    assert "Delegate=cpu memory pids" in fix_missing_caps(modern, True)


@pytest.mark.soak
@pytest.mark.skipif("DOCKER_HOST" not in os.environ, reason="It needs DOCKER_HOST.")
def test_docker_is_found_through_the_current_context(arena):
    working_sandbox("docker")
    environment = {"DOCKER_CONFIG": str(arena.folder / "docker"), "DOCKER_HOST": ""}
    create = "create", "lab", "--docker", f"host={os.environ['DOCKER_HOST']}"
    for arguments in (create, ("use", "lab")):
        subprocess.run(["docker", "context", *arguments], env=os.environ | environment, check=True)
    assert arena.json("doctor", **environment)["auto"] == "docker"


@pytest.mark.soak
def test_a_bubblewrap_with_no_size_option_still_limits_the_disk(arena):
    working_sandbox("bubblewrap")
    script = f"""\
        #!/bin/sh
        case " $* " in
            " --version ") echo bubblewrap 0.6.1 ;;
            *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1 ;;
            *) exec {shutil.which("bwrap")} "$@" ;;
        esac
    """
    write(arena.folder / "bin/bwrap", script).chmod(0o755)
    path = f"{arena.folder / 'bin'}:{os.environ['PATH']}"
    found = arena.json("doctor", PATH=path)["sandboxes"]["bubblewrap"]
    assert found["limits"]["disk"] and "Disk space is checked" in found["weaker_guarantees"][-1]
    arena("contest", "create", "spring", "--game", "jungo")
    shown = arena("contest", "show", "spring", PATH=path, ARENA_SANDBOX="bubblewrap").stdout
    assert "Disk space is checked" in shown
    fills = 'import time\nopen("big", "wb").write(bytes(70 * 2**20))\ntime.sleep(120)\n'
    arena.write("bot.py", fills + FIRST_MOVE)
    said = arena("check", "jungo", "bot.py", status=1, PATH=path, ARENA_SANDBOX="bubblewrap")
    assert "limit on disk space" in said.stdout + said.stderr
