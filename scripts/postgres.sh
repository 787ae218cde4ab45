#!/bin/sh
# Starts or stops a private PostgreSQL server for tests: postgres.sh start|stop FOLDER
# It keeps everything in FOLDER, and listens only on a socket there. Starting prints its URL.
set -eu
folder=$(cd "$2" && pwd)
# Debian keeps the server's programs off the PATH.
for programs in /usr/lib/postgresql/*/bin; do PATH=$programs:$PATH; done

# The server refuses to run as root.
as_owner() {
    if [ "$(id -u)" = 0 ]; then
        setpriv --reuid=postgres --regid=postgres --clear-groups "$@"
    else
        "$@"
    fi
}

cd "$folder"
if [ "$1" = start ]; then
    command -v initdb >/dev/null || { echo "Install PostgreSQL's server first." >&2; exit 1; }
    # Whoever reaches the socket is trusted.
    chmod 700 .
    if [ "$(id -u)" = 0 ]; then chown postgres .; fi
    # A collation other than SQLite's, so that tests notice what depends on it.
    [ -d data ] || as_owner initdb -D data -U arena -A trust -E UTF8 --no-sync \
        --locale=C --locale-provider=icu --icu-locale=en >/dev/null
    as_owner pg_ctl start -s -w -D "$folder/data" -l "$folder/log" \
        -o "-c listen_addresses= -c fsync=off -k '$folder'" >&2 || { cat log >&2; exit 1; }
    echo "postgresql://arena@/postgres?host=$folder"
else
    as_owner pg_ctl stop -s -w -m fast -D "$folder/data"
fi
