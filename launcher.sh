#!/bin/sh
# Starts Synergy. The first run sets it up.
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) home=${self%/*} ;; *) home=. ;; esac

for python in "$home/.venv/bin/python" python3 python3.14 python3.13 python3.12 python3.11 python; do
    command -v "$python" >/dev/null || continue
    case $python in */*) ;; *) "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >&2 || continue ;; esac
    exec "$python" -I "$home/synergy/launch.py" "$@"
done
echo "Synergy needs Python 3.11 or later, and found none. Install your system's python3 package." >&2
exit 1
