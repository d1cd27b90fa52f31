#!/bin/sh
# SPDX-License-Identifier: MIT
# Unpack into a new folder what "make guest-test" takes from Debian 12: an arm64
# kernel, its headers, the programs of its build system for this host, and
# busybox. apt gets a state of its own, and nothing is installed.
#
# Usage: fetch.sh FOLDER

set -eu

# The 6.12 that Debian 12 offers beside its 6.1, with drivers for virtual
# machines alone. This package depends on its latest release.
latest=linux-headers-6.12-cloud-arm64

if [ $# -ne 1 ] || [ -e "$1" ]; then
	echo "usage: $0 FOLDER, which must not exist yet" >&2
	exit 2
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
host=$(dpkg --print-architecture)

apt() (
	tool=apt-$1
	shift
	cd "$state"
	"$tool" -q -o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" \
		-o Dir::State::status=/dev/null -o Acquire::Languages=none \
		-o APT::Architectures="arm64,$host" -o APT::Sandbox::User="$(id -un)" "$@"
)

apt get update
release=$(apt cache depends "$latest:arm64" |
	sed -n 's/.*Depends: linux-headers-\(.*\)-cloud-arm64.*/\1/p')
apt get download "linux-image-${release:?apt has no $latest}-cloud-arm64-unsigned:arm64" \
	"linux-headers-$release-cloud-arm64:arm64" "linux-headers-$release-common" \
	"linux-kbuild-$release:$host" busybox-static:arm64

for package in "$state"/*.deb; do
	dpkg-deb -x "$package" "$state/root"
done
mkdir -p "$(dirname "$1")"
mv "$state/root" "$1"
