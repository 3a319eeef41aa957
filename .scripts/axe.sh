#!/bin/sh
# Usage: axe.sh FOLDER
# Put axe-core, with which the browser tests check the report's accessibility, below FOLDER.
set -eu

version=4.14.1
grep -qs "\"version\": \"$version\"" "$1/node_modules/axe-core/package.json" && exit 0

echo "Installing axe-core $version into $1"
npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix "$1" \
	"axe-core@$version"
