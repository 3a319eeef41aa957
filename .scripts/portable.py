"""Links a binary that needs only what Colab's image has, checks that, and finds its licences."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

# What stays shared: all are in Colab's image, which is Ubuntu 22.04. GLib and Nettle are under
# the LGPL, and libcurl and OpenSSL should have the system's certificates and security updates.
SHARED = {
    "libc.so.6",
    "libcrypto.so.3",
    "libcurl.so.4",
    "libgcc_s.so.1",
    "libglib-2.0.so.0",
    "libgssapi_krb5.so.2",
    "libm.so.6",
    "libnettle.so.8",
    "libstdc++.so.6",
    "libz.so.1",
}
# The newest version of each family of symbols that they have there.
NEWEST = {
    "GLIBC": "2.35",
    "GLIBCXX": "3.4.30",
    "CXXABI": "1.3.13",
    "GCC": "12.0.0",
    "NETTLE": "8",
    "OPENSSL": "3.0.0",
    "ZLIB": "1.2.9",
    "CURL_OPENSSL": "4",
    "gssapi_krb5": "2",
}
STATIC = ["sqlite3", "jansson", "yaml", "archive", "lzma", "zstd", "bz2", "git2", "ssh2"]
STATIC += ["http_parser", "mbedtls", "mbedx509", "mbedcrypto", "pcre2-8"]
HEADERS_ONLY = ["/usr/include/toml.hpp"]
DEFERRED = Path(__file__).resolve().parents[1] / "harness/base/deferred"
COMPILER = shlex.split(os.environ.get("CC", "cc"))


def output_of(*command: str) -> str:
    return subprocess.check_output(command, encoding="utf-8", env=os.environ | {"LC_ALL": "C"})


def list_deferred() -> list[str]:
    """The functions of the static libraries that the program looks up by name."""
    headers = [DEFERRED / f"{name}.h" for name in STATIC]
    texts = [header.read_text() for header in headers if header.exists()]
    return re.findall(r"DEFERRED\((\w+)\)", "".join(texts))


def link(objects: list[str], program: Path) -> None:
    static = [f"-l:lib{name}.a" for name in STATIC]
    shared = [f"-l:{name}" for name in sorted(SHARED - {"libc.so.6"})]
    functions = list_deferred()
    # Unless the rest is hidden, the system's GLib and libcurl would call our PCRE2 and zstd.
    exports = program.with_suffix(".exports")
    exports.write_text(f"{{ global: {'; '.join(functions)}; local: *; }};\n")
    flags = ["-s", f"-Wl,--as-needed,--gc-sections,--export-dynamic,--version-script={exports}"]
    flags += [f"-Wl,--require-defined={name}" for name in functions]
    subprocess.run([*COMPILER, *flags, "-o", program, *objects, *static, *shared], check=True)


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def is_on_colab(symbol_version: str) -> bool:
    match = re.fullmatch(r"(\w+?)_(\d[\d.]*)(_MIT)?", symbol_version)
    return bool(match and match[1] in NEWEST and numbers(match[2]) <= numbers(NEWEST[match[1]]))


def find_lacking(program: Path) -> list[str]:
    """The libraries and symbol versions that it needs, and which are not known to be on Colab."""
    headers = output_of("objdump", "--private-headers", str(program))
    libraries = re.findall(r"NEEDED +(\S+)", headers)
    versions = re.findall(r"0x\w+ 0x\w+ \d+ (\S+)", headers.partition("Version References:")[2])
    lacking = [name for name in libraries if name not in SHARED]
    return lacking + [version for version in versions if not is_on_colab(version)]


def check(program: Path) -> None:
    if lacking := find_lacking(program):
        sys.exit(f"{program} needs {', '.join(lacking)}, which Colab lacks. Build on Debian 12.")


def package_of(path: str) -> str:
    return output_of("dpkg-query", "--search", os.path.realpath(path)).partition(":")[0]


def gather_licences() -> dict[str, bytes]:
    """The notice of each package that is linked in, and the full texts that those refer to."""
    archives = [output_of(*COMPILER, f"-print-file-name=lib{name}.a").strip() for name in STATIC]
    packages = sorted({package_of(path) for path in archives + HEADERS_ONLY})
    files = {name: Path("/usr/share/doc", name, "copyright").read_bytes() for name in packages}
    for name in re.findall(rb"/usr/share/(common-licenses/[\w.+-]*\w)", b"".join(files.values())):
        files[name.decode()] = Path("/usr/share", name.decode()).read_bytes()

    sources = output_of("dpkg-query", "-Wf", "  ${source:Package} ${source:Version}\n", *packages)
    introduction = "lastgood holds unchanged code from these source packages of the distribution"
    listed = "".join(sorted(set(sources.splitlines(keepends=True))))
    return files | {"README": f"{introduction} that built it:\n\n{listed}".encode()}
