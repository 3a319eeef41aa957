#!/bin/sh
# Usage: fuzz.sh PROGRAM SECONDS [TARGET]...
# Run each target for that long. Its corpus, its log and any failing input stay beside the program.
set -eu

program=$(realpath "$1")
seconds=$2
shift 2
top=$PWD
status=0

# copy_seeds TARGET FOLDER. A folder named *.tar stands for that archive.
copy_seeds() {
	rm -rf "$2"
	mkdir -p "$2"
	case $1 in
	any-format) cp tests/samples/*-list/* tests/samples/*/*.lock tests/samples/*/*.yml "$2" ;;
	bundle) cp tests/samples/bundle/* "$2" && gunzip --keep "$2"/* ;;
	bundle-json) tar -C "$2" --strip-components 1 -xf tests/samples/bundle/version-1.tar.gz \
		bundle/contents.json bundle/replay.json ;;
	manifest) cp manifests/*[0-9].json "$2" ;;
	track) cp manifests/*.track.json "$2" ;;
	case) cp --backup=numbered cases/*/case.json "$2" ;;
	target) cp --backup=numbered harness/run/targets/*/target.json "$2" ;;
	*) cp -R "tests/samples/$1/." "$2" ;;
	esac
	find "$2" -depth -type d -name '*.tar' | while read -r folder; do
		tar -C "$folder" --blocking-factor 1 -cf "$folder.new" .
		rm -r "$folder"
		mv "$folder.new" "$folder"
	done
}

targets=${*:-$("$program")}
for target in $targets; do
	work=$(dirname "$program")/runs/$target
	copy_seeds "$target" "$work/seeds"
	mkdir -p "$work/corpus"
	cd "$work"
	if G_SLICE=always-malloc "$program" --target="$target" -max_total_time="$seconds" \
		-max_len=16384 -timeout=20 corpus seeds >log 2>&1; then
		printf '%-14s %s\n' "$target" "$(grep '^Done' log)"
	else
		printf '%-14s FAILED; see %s\n' "$target" "$work/log"
		status=1
	fi
	cd "$top"
done
exit $status
