#!/bin/sh
# Usage: demo.sh LASTGOOD
# Replay two TensorFlow cases on four of Kaggle's environments, bisect one down to its lines, and
# write the report.
set -eu

lastgood=$1
status=0

step() {
	printf '\n$ lastgood %s\n' "$*"
	"$(dirname "$0")/with-isolation.sh" "$lastgood" "$@" || status=$?
	# An unexpected result (1) or a bisection without a cause (3) still belongs in the report.
	case $status in
	0 | 1 | 3) ;;
	*) exit "$status" ;;
	esac
}

step run --env kaggle-2020-05 --env kaggle-2020-11 --env kaggle-2021-01 --env kaggle-2021-02 \
	cutout flip-in-function
step bisect --good kaggle-2020-05 --bad kaggle-2021-02 cutout
step upstream --no-clone --package tensorflow-addons

printf '\n$ lastgood report\n'
"$lastgood" report
exit "$status"
