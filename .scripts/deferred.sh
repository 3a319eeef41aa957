#!/bin/sh
# Usage: deferred.sh HEADER...
# Print, as C, the names of the functions that each header of harness/base/deferred/ defers.
set -eu

for header; do
	echo "const char *const deferred_$(basename "$header" .h)_functions[] = {"
	grep -o 'DEFERRED([a-z0-9_]*)' "$header" | sed 's/DEFERRED(\(.*\))/"\1",/'
	echo '0 };'
done
