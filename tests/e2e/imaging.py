"""Small container images, written by hand where the order of their entries matters."""

import gzip
import hashlib
import io
import json
import tarfile
from dataclasses import dataclass


@dataclass
class Link:
    target: str
    hard: bool = False


def tar(files):
    """`files` maps a path to text, bytes, JSON, a Link, or None for a folder."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            data = b""
            if content is None:
                entry.type = tarfile.DIRTYPE
            elif isinstance(content, Link):
                entry.type = tarfile.LNKTYPE if content.hard else tarfile.SYMTYPE
                entry.linkname = content.target
            else:
                data = as_bytes(content)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def as_bytes(content):
    if isinstance(content, (dict, list)):
        content = json.dumps(content)
    return content if isinstance(content, bytes) else content.encode()


def python(prefix="usr/local", version="3.11.7"):
    name = "python" + version.rpartition(".")[0]
    return {
        f"{prefix}/bin/{name}": "\x7fELF",
        f"{prefix}/bin/python3": Link(name),
        f"{prefix}/lib/{name}/os.py": "",
        f"{prefix}/include/{name}/patchlevel.h": f'#define PY_VERSION      "{version}"\n',
    }


SITE = "usr/local/lib/python3.11/site-packages"


def package(name, version, site=SITE):
    return {f"{site}/{name}-{version}.dist-info/METADATA": f"Name: {name}\nVersion: {version}\n"}


def configuration(architecture="amd64", os="linux", **settings):
    return {"os": os, "architecture": architecture, "rootfs": {}, "config": settings}


def docker_save(*layers, **settings):
    """The layout of Docker before 25, with the top layer first and the list last."""
    files = {f"{i}/layer.tar": tar(layer) for i, layer in reversed(list(enumerate(layers)))}
    listing = {"Config": "c.json", "RepoTags": ["app:1"], "Layers": list(reversed(files))}
    return files | {"c.json": configuration(**settings), "manifest.json": [listing]}


class Layout:
    """The files of an OCI layout."""

    def __init__(self):
        self.files = {"oci-layout": {"imageLayoutVersion": "1.0.0"}}

    def blob(self, content):
        digest = hashlib.sha256(as_bytes(content)).hexdigest()
        descriptor = {"digest": f"sha256:{digest}"}
        self.files[self.path(descriptor)] = content
        return descriptor

    def image(self, *layers, **settings):
        blobs = [self.blob(gzip.compress(tar(layer))) for layer in layers]
        config = self.blob(configuration(**settings) | {"rootfs": {"diff_ids": blobs}})
        return self.blob({"config": config, "layers": blobs})

    def path(self, descriptor):
        return "blobs/" + descriptor["digest"].replace(":", "/")

    def list_for_docker(self, image, *tags):
        """Add an image to the manifest.json that Docker 25 and later write beside the index."""
        manifest = self.files[self.path(image)]
        layers = [self.path(layer) for layer in manifest["layers"]]
        item = {"Config": self.path(manifest["config"]), "RepoTags": tags or None, "Layers": layers}
        self.files.setdefault("manifest.json", []).append(item)

    def index(self, *descriptors):
        return self.blob({"manifests": descriptors})

    def archive(self, **named):
        key = "io.containerd.image.name"
        listed = [d | {"annotations": {key: f"example.org/{n}:1"}} for n, d in named.items()]
        return tar(self.files | {"index.json": {"manifests": listed}})
