# A runtime for bots, in place of the host's Python. See docs/organisers/sandboxes.md.
#   docker build --build-arg PACKAGES="scipy" -t arena-bots .
#   export ARENA_DOCKER_IMAGE=arena-bots
# The base needs Python 3.11 or later with pip, and util-linux. Arena mounts its own kit.
ARG BASE=python:3.12-slim
FROM ${BASE}
ARG PACKAGES=
# From the base's apt, such as nodejs for JavaScript bots, or the compilers in docs/students/compiled.md.
ARG APT_PACKAGES=
RUN [ -z "${APT_PACKAGES}" ] || { apt-get update && \
    apt-get install -y --no-install-recommends ${APT_PACKAGES} && rm -rf /var/lib/apt/lists/*; }
COPY requirements.lock /opt/requirements.lock
RUN PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --no-cache-dir \
    -c /opt/requirements.lock grpcio protobuf psutil numpy ${PACKAGES}
