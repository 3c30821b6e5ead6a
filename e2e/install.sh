#!/usr/bin/env bash
# Installs the CLI from a git URL and from the packaged crate, as they would be if the working tree
# were committed, and runs each outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$root/target/install
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

die() { echo "install.sh: $*" >&2; exit 1; }

# Installs from the source that the arguments name, and holds the CLI to a known result.
try_install() {
  local prefix=$scratch/$1 irstep=$scratch/$1/bin/irstep link
  shift
  CARGO_PROFILE_DEV_DEBUG=0 cargo install --quiet --locked --debug \
    --target-dir "$target" --root "$prefix" "$@"
  [[ $("$irstep" opt sum.ll) == *alloca* ]] || die "$*: the input is not printed"
  link=$("$irstep" link sum.ll -p basic)
  "$irstep" opt "$link" -o after.ll
  [[ $(<after.ll) == *phi* && $(<after.ll) != *alloca* ]] || die "$*: mem2reg did not run"
  "$irstep" check sum.ll after.ll
}

# The URL and the dates are fixed, so that cargo keeps one copy and builds an unchanged tree once.
commit_working_tree() (
  export GIT_DIR=$1 GIT_{AUTHOR,COMMITTER}_{NAME=irstep,EMAIL=,DATE=2000-01-01T00:00:00Z}
  unset GIT_INDEX_FILE GIT_WORK_TREE
  rm -rf "$GIT_DIR"
  git init --quiet --bare
  git -C "$root" --work-tree=. add --all
  git update-ref HEAD "$(git commit-tree -m 'The working tree' "$(git write-tree)")"
)

mkdir -p "$target"
cp "$root/static/examples/sum.ll" "$scratch"
cd "$scratch"

commit_working_tree "$target/source.git"
try_install from-git --git "file://$target/source.git" irstep

rm -f "$target"/package/*.crate
cargo package --quiet --locked --allow-dirty --no-verify --manifest-path "$root/core/Cargo.toml" \
  --target-dir "$target"
mkdir crate
tar -xzf "$target"/package/*.crate -C crate --strip-components=1
for file in README.md LICENSE-MIT LICENSE-APACHE; do
  cmp "$root/$file" "crate/$file"
done
try_install from-crate --path crate
