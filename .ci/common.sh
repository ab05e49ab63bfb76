# What the scripts here share. They source it from the top of the checkout.

step() { printf '\n== %s (at %ds)\n' "$1" "$SECONDS"; }

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

tools=$(mktemp -d)
# Go makes a module cache read-only.
trap 'chmod -R u+w "$tools"; rm -rf "$tools"' EXIT

# ./... leaves out testdata, so the helper packages there are named one by one.
packages=(./...)
while read -r dir; do
  packages+=("./$dir")
done < <(git ls-files '*.go' | grep -E '(^|/)testdata/' | grep -v '^testdata/interop/' | sed 's|/[^/]*$||' | sort -u)

# The conformance suite crashes on anything older.
has_node() { node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; }

# set_up_node puts Node.js on PATH and installs testdata/interop's packages, once for a script and those it starts.
set_up_node() {
  [ -z "${CORTEXBUILD_NODE_READY:-}" ] || return 0
  if ! has_node; then
    command -v micromamba >/dev/null || fail "the interop tests need Node.js 22 or later; install it, or micromamba"
    micromamba create --quiet --yes --prefix "$tools/node" --channel conda-forge nodejs=22
    # Only these go on PATH: the folder also holds an openssl and other programs.
    mkdir "$tools/bin"
    ln -s "$tools"/node/bin/{node,npm} "$tools/bin"
    PATH=$tools/bin:$PATH
  fi
  (cd testdata/interop && npm ci --ignore-scripts --no-audit --no-fund)
  export CORTEXBUILD_NODE_READY=1
}

# want PROGRAM... installs Debian's package of each that is missing, if CI is set. Without one, its test is skipped.
want() {
  local program missing=()
  for program; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ -n "${CI:-}" ]; then
    apt-get update -qq
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
  else
    echo "the tests that need these will be skipped: ${missing[*]}"
  fi
}

# expect TEXT PART... fails unless TEXT holds every PART.
expect() {
  local text=$1 part
  shift
  for part; do
    [[ $text == *"$part"* ]] || fail "expected $part in:" "$text"
  done
}

# main_job BINARY does a new user's first steps in a scratch repository. It changes directory, so give it a subshell.
main_job() {
  local cortexbuild=$1 out status=0
  cd "$(mktemp -d "$tools/shop.XXXXXX")"
  git init --quiet
  printf 'module shop\n\ngo 1.25\n' >go.mod
  printf 'package shop\n\n// Total adds two prices.\nfunc Total(a, b int) int { return a + b }\n' >cart.go
  mkdir docs
  echo 'Prices are whole cents.' >docs/prices.md
  echo 'Run `go test ./...`. Read [the price rules](docs/prices.md) first.' >AGENTS.md

  "$cortexbuild" init --hosts claude,codex,cursor
  printf -- '---\nglobs: ["*.go"]\n---\nNever round a price.\n' >.cortexbuild/rules/prices.md
  "$cortexbuild" render
  expect "$(cat .claude/CLAUDE.md)" 'the price rules'
  expect "$(cat .cursor/rules/prices.mdc)" 'Never round a price.'
  "$cortexbuild" check
  "$cortexbuild" assess
  expect "$(cat .cortexbuild/reports/conformance.json)" '"score"'

  out=$("$cortexbuild" mcp serve <<'END'
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"ci","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"surface","arguments":{}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"code_symbols_search","arguments":{"query":"total"}}}
END
  )
  expect "$out" '"protocolVersion":"2025-11-25"' '"in_sync":true' '"stale":false' '"id":"cart.go#Total"'

  rm docs/prices.md
  out=$("$cortexbuild" check --json) || status=$?
  [ "$status" = 1 ] || fail "check exited $status on a broken link"
  expect "$out" '"error"' docs/prices.md
}
