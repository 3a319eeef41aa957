#!/bin/sh
# Usage: system-packages.sh (check | install) GROUP...
#        system-packages.sh why-no-browser
# Look for what the groups (build, tools, dist, test, browser, lint, fuzz, go) need.
# `install` gets the rest through apt. `why-no-browser` fails unless there is a reason to skip the
# browser tests, which it prints.
set -eu

action=$1
shift
groups=$*
PATH=$PATH:/usr/sbin:/sbin

has() {
	command -v "$1" >/dev/null
}

# has_header LANGUAGE HEADER
has_header() {
	# shellcheck disable=SC2086 # CC may have arguments
	printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | ${CC:-cc} -E -x "$1" - >/dev/null
}

# need PACKAGE TEST...: print the Debian package unless the test succeeds.
need() {
	package=$1
	shift
	"$@" 2>/dev/null || printf ' %s' "$package"
}

missing_for_build() {
	need build-essential has_header c++ cstdio
	need pkg-config has pkg-config
	need libglib2.0-dev pkg-config --atleast-version=2.72 glib-2.0
	need libsqlite3-dev pkg-config --atleast-version=3.35 sqlite3
	need libjansson-dev pkg-config --exists jansson
	need libgit2-dev pkg-config --exists libgit2
	need nettle-dev pkg-config --exists nettle
	need libarchive-dev pkg-config --exists libarchive
	need libcurl4-openssl-dev pkg-config --exists libcurl
	need libyaml-dev pkg-config --exists yaml-0.1
	need libtoml11-dev has_header c++ toml.hpp
}

# An installed lastgood does not see the checkout's uv, and fetches its own with pip.
can_get_uv() {
	has uv || python3 -c 'import pip' || /usr/bin/python3 -c 'import pip'
}

missing_for_tools() {
	need python3-venv python3 -c 'import ensurepip, venv'
	need git has git
	if has apt-get; then
		need ca-certificates test -e /etc/ssl/certs/ca-certificates.crt
		need python3-pip can_get_uv
	fi
}

# has_library FILE: the compiler repeats the bare name of one that it cannot find.
has_library() {
	[ "$(${CC:-cc} -print-file-name="$1")" != "$1" ]
}

# The other static libraries come with those of the build.
missing_for_dist() {
	need libbz2-dev has_library libbz2.a
	need liblzma-dev has_library liblzma.a
	need libzstd-dev has_library libzstd.a
}

missing_for_test() {
	need fish has fish
	need zsh has zsh
	need mandoc has mandoc
	# For the tests that root runs as another user, who may not reach root's own Python.
	[ "$(id -u)" != 0 ] || need python3 test -x /usr/bin/python3
	need iproute2 has ip
	need munge has munged
	need openssh-client has ssh
	need openssh-server has sshd
	need skopeo has skopeo
	need umoci has umoci
	need slurm-client has sbatch
	need slurmctld has slurmctld
	need slurmd has slurmd
}

# Ubuntu has no such package. Its chromium-browser only installs a snap, which fails in a container.
chromium_is_a_snap() {
	for name in chromium chromium-browser; do
		record=$(apt-cache --no-all-versions show "$name" 2>/dev/null | grep 'Depends:') || continue
		echo "$record" | grep -qw snapd
		return
	done
	return 1
}

why_no_browser() {
	[ -z "${CHROMIUM:-}" ] && ! has chromium && chromium_is_a_snap &&
		echo "Skipping the browser tests: this system's chromium is a snap, which does not" \
			"install in a container. To run them, install one, or name one in \$CHROMIUM."
}

missing_for_browser() {
	! why_no_browser >/dev/null || return 0
	need chromium has "${CHROMIUM:-chromium}"
	need npm has npm
	if apt-cache show firefox-esr 2>/dev/null | grep -q .; then
		need firefox-esr has "${FIREFOX:-firefox-esr}"
	fi
}

missing_for_lint() {
	if apt-cache show clang-format-14 2>/dev/null | grep -q .; then
		need clang-format-14 has clang-format-14
	else
		need clang-format has clang-format
	fi
	need clang-tidy has clang-tidy
	need shellcheck has shellcheck
}

has_libfuzzer() {
	find "$(clang -print-resource-dir)/lib" -name 'libclang_rt.fuzzer*' | grep -q .
}

missing_for_fuzz() {
	need clang has clang
	# Ubuntu 22.04 has it in clang's own packages.
	if apt-cache show libclang-rt-dev 2>/dev/null | grep -q .; then
		need libclang-rt-dev has_libfuzzer
	fi
}

missing_for_go() {
	need golang-go has go
}

list_missing() {
	for group in $groups; do
		"missing_for_$group"
	done
}

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# Debian starts a daemon as soon as it is installed, unless this file forbids it, and at every boot.
# The tests start their own.
install_without_daemons() {
	policy=/usr/sbin/policy-rc.d
	if [ ! -e $policy ]; then
		trap '$as_root rm -f $policy' EXIT
		trap 'exit 130' HUP INT TERM
		printf '#!/bin/sh\nexit 101\n' | $as_root tee $policy >/dev/null
		$as_root chmod 755 $policy
	fi
	$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
	for package in "$@"; do
		service=$package
		[ "$package" != openssh-server ] || service=ssh
		[ ! -e "/etc/init.d/$service" ] || $as_root update-rc.d "$service" disable
	done
}

if [ "$action" = why-no-browser ]; then
	why_no_browser
	exit
fi

missing=$(list_missing)
[ -n "$missing" ] || exit 0

if [ "$action" = check ]; then
	fail "lastgood cannot be built without:$missing" \
		"On Debian or Ubuntu, \`make setup\` installs them."
fi
has apt-get || fail "Install your system's equivalent of these Debian packages:$missing"

as_root=
if [ "$(id -u)" != 0 ]; then
	has sudo || fail "There is no sudo here. As root, run: apt-get install$missing"
	as_root=sudo
fi

echo "Installing with ${as_root:+sudo }apt-get:$missing"
# One unreachable repository fails the update, but need not fail the installation.
$as_root apt-get -qq update || true
missing=$(list_missing)
# shellcheck disable=SC2086 # a list of words
[ -z "$missing" ] || install_without_daemons $missing

missing=$(list_missing)
[ -z "$missing" ] || fail "Still missing or too old:$missing" \
	"lastgood needs Debian 12, Ubuntu 22.04 or later."
