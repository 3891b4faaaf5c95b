#!/bin/sh
# Runs these tests with an empty environment, in a network namespace that has only loopback.
# CLIENTS names a folder where this folder's package.json was installed. Arguments go to pytest.
cd "$(dirname "$0")/../.." || exit 1
exec env -i PATH=/usr/sbin:/usr/bin:/bin LANG=C.UTF-8 \
  CLIENTS="${CLIENTS:?Set it to the folder that has node_modules}" NODE="$(command -v node)" \
  unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' - \
  .venv/bin/pytest tests/real_clients "$@"
