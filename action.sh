#!/usr/bin/env bash
# The steps of action.yml: install, fetch and check.
set -eo pipefail

home=$RUNNER_TEMP/complexity-bot
programs=$home/bin
if [ "$RUNNER_OS" = Windows ]; then programs=$home/Scripts; fi

# The job's environment is left as it is, so nothing else tells this Python where its shared library lies.
if [ "$RUNNER_OS" = Linux ] && [ -n "$PYTHON" ]; then
  LD_LIBRARY_PATH=$(dirname "$(dirname "$PYTHON")")/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export LD_LIBRARY_PATH
fi

fail() {
  echo "::error title=complexity-bot::$1"
  exit 2
}

# In a container job another user owns the checkout. Older gits take this setting only from a global file.
trust_checkout() {
  local config=$RUNNER_TEMP/complexity-bot.gitconfig
  : > "$config"
  git config --file "$config" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
  git config --file "$config" safe.directory "$(pwd -P)"
  export GIT_CONFIG_GLOBAL=$config
}

git_fetch() {
  # The empty value drops a header that the checkout may have stored, since GitHub refuses two.
  local key="http.$GITHUB_SERVER_URL/.extraheader" header
  header="Authorization: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
  GIT_CONFIG_COUNT=3 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1=$header \
    GIT_CONFIG_KEY_2=fetch.negotiationAlgorithm GIT_CONFIG_VALUE_2=${negotiation:-default} \
    git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

fetch_history() {
  local ancestor
  if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
    git_fetch origin "$BASE" "$HEAD"
    return
  fi
  git_fetch --depth=100 origin "$BASE" "$HEAD"
  if ancestor=$(git merge-base "$BASE" "$HEAD"); then
    # A later common ancestor may lie beyond the depth.
    git_fetch --shallow-since="$(git log -1 --format=%ct "$ancestor") +0000" origin "$BASE" "$HEAD"
  fi
  git merge-base "$BASE" "$HEAD" > /dev/null || git_fetch --unshallow origin "$BASE" "$HEAD"
}

# A checkout with `filter` or `sparse-checkout` lacks contents, and perhaps trees. The command never fetches them.
fetch_contents() {
  local missing negotiation=noop
  [ "$(git config --bool remote.origin.promisor)" = true ] || return 0
  for _ in trees blobs; do
    missing=$(git rev-list --objects --no-walk --missing=print "$@" | sed -n 's/^?//p')
    [ -z "$missing" ] || git_fetch --filter=blob:none --no-write-fetch-head --stdin origin <<< "$missing"
  done
}

case $1 in
  install)
    "$PYTHON" -I -m venv "$home"
    "$programs/python" -I -m pip install --quiet --disable-pip-version-check \
      --requirement "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH"
    ;;
  fetch)
    if [ -n "$BASE" ]; then
      [ -e .git ] || fail "there is no git checkout here: run actions/checkout first, and in a container install git before it"
      trust_checkout
      fetch_history
      fetch_contents "$BASE" "$HEAD" "$(git merge-base "$BASE" "$HEAD")"
    elif [ -e .git ]; then
      trust_checkout
      fetch_contents HEAD
    fi
    ;;
  check)
    if [ -e .git ]; then trust_checkout; fi
    export COMPLEXITY_BOT_CACHE=$home-cache
    run=("$programs/complexity-bot")
    if [ -n "$BASE" ]; then run+=(check "$BASE...$HEAD"); else run+=(scan); fi
    if [ -n "$SARIF_FILE" ]; then "${run[@]}" --format sarif --fail-on never > "$SARIF_FILE" || true; fi
    "${run[@]}" --format github ${FAIL_ON:+--fail-on "$FAIL_ON"}
    ;;
esac
