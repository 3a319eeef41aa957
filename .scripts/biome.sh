#!/bin/sh
# Usage: biome.sh FOLDER
# Put Biome, which lints and formats JavaScript and CSS, into FOLDER/bin, unless it is there.
set -eu

version=2.4.10
folder=$(realpath -m "$1")
[ "$("$folder/bin/biome" --version 2>/dev/null)" != "Version: $version" ] || exit 0

echo "Installing Biome $version into $1"
rm -rf "$folder"
micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
	"biome=$version"
