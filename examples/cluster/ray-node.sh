# One node of a Ray cluster: the head, or with the head's name another. See docs/clusters.md.
set -e
source .venv/bin/activate
export RAY_AUTH_MODE=token
if [ $# = 0 ]; then
    ray get-auth-token --generate > /dev/null
    exec ray start --head --port=6379 --disable-usage-stats --block
fi
exec ray start --address="$1:6379" --block
