"""Real nginx with HTTPS on loopback, with the configuration that Arena ships."""

import contextlib
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support import cannot_run, wait_until
from tests.web.site.serving import serving

SHIPPED = Path(__file__).parents[3] / "deploy" / "nginx.conf"


def _free_ports(count):
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


def _is_open(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving_behind_nginx(arena, worker):
    """Its certificate is fullchain.pem, in the arena's folder."""
    if not (nginx := shutil.which("nginx")):
        cannot_run("There is no nginx on PATH.")
    folder, (plain, secure, inner) = arena.folder, _free_ports(3)
    make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -keyout key.pem"
    make += " -out fullchain.pem -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(make.split(), cwd=folder, check=True, capture_output=True)
    site = SHIPPED.read_text()
    for shipped, ours in {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        ":8000": f":{inner}",
        "arena.example.edu": "127.0.0.1",
        "/etc/ssl/arena": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, ours)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    file = arena.write("nginx.conf", f"{main} http {{ access_log off; {paths}\n{site} }}")
    with subprocess.Popen([nginx, "-e", "stderr", "-c", file]) as proxy:
        try:
            wait_until(lambda: _is_open(secure), seconds=20)
            url = f"https://127.0.0.1:{secure}"
            with serving(arena, "--port", inner, "--url", url, worker=worker) as served:
                yield served
        finally:
            proxy.terminate()
