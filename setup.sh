#!/usr/bin/env bash
# Install wsdengine into .venv, with WordNet, and annotate the example corpus.
set -euo pipefail
cd "$(dirname "$0")"

python=${PYTHON:-python3}
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "wsdengine needs Python 3.11 or later. Name one: PYTHON=python3.12 bash setup.sh" >&2
    exit 1
fi

# Debian's packages save a download from wn's site, which not every machine can reach.
wanted=()
[ -e /usr/share/wordnet/index.sense ] || wanted+=(wordnet-base wordnet-sense-index)
"$python" -c 'import ensurepip' 2>/dev/null || wanted+=(python3-venv)
if [ ${#wanted[@]} -gt 0 ] && command -v apt-get >/dev/null; then
    echo "Installing ${wanted[*]}"
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    { $as_root apt-get update -qq && $as_root apt-get install -y -qq "${wanted[@]}"; } >/dev/null ||
        echo "That failed, so wn will download WordNet instead." >&2
fi

echo "Installing wsdengine into .venv"
[ -x .venv/bin/pip ] || "$python" -m venv .venv
.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[test]'

echo "Annotating examples/notes"
export PATH="$PWD/.venv/bin:$PATH"
wsdengine annotate examples/notes --db wsdengine.db
echo
wsdengine concordance bank --corpus notes --width 30 --db wsdengine.db
echo
sql="SELECT document, word, confidence, substr(definition, 1, 60) AS sense FROM sense_assignments WHERE lemma IN ('bank', 'plant', 'mouse') ORDER BY lemma"
wsdengine query "$sql" --db wsdengine.db
cat <<TEXT

Now try:
  source .venv/bin/activate
  wsdengine query "SELECT supersense, COUNT(*) FROM sense_assignments GROUP BY 1 ORDER BY 2 DESC"
TEXT
