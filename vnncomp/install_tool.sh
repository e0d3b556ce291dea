#!/bin/sh
# VNN-COMP: builds the tool. On Debian or Ubuntu it first installs a JDK and Maven if one is missing.
set -eu

if [ "$#" -ne 1 ] || [ "$1" != v1 ]; then
  echo "usage: install_tool.sh v1" >&2
  exit 2
fi

if ! command -v javac >/dev/null || ! command -v mvn >/dev/null; then
  sudo=
  [ "$(id -u)" -eq 0 ] || sudo=sudo
  $sudo apt-get update
  $sudo apt-get install -y openjdk-17-jdk-headless maven
fi

# The launcher builds on first use.
"$(dirname "$0")/../cli/hexagondiff" --version
