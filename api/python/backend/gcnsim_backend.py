"""The hooks with which pip builds gcnsim (PEP 517). They need make, and nothing from an index."""

import base64
import hashlib
import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

PACKAGE = Path("api/python/gcnsim")
BUILT = ("gcnsim", "libgcnsim.so", "drivers/libgcnsim-opencl.so", "drivers/libhsa-runtime64.so.1")
SUMMARY = "Runs AMD GPU code without a GPU, and checks a compiler's output by running it"
NEEDS = ("gcnsim's build failed. It needs a C compiler, make and the headers that docs/library.md "
         "lists; on Debian, './bootstrap packages' in its source installs them.")


def make(*words: str) -> str:
    done = subprocess.run(["make", "-s", f"-j{os.cpu_count()}", *words],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(NEEDS)
    return done.stdout.strip()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    make("BUILD=build", "all")
    version = make("version")
    tag = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
    info = f"gcnsim-{version}.dist-info"
    files = {f"gcnsim/{path.name}": path for path in sorted(PACKAGE.iterdir()) if path.is_file()}
    files |= {f"gcnsim/built/{name}": Path("build", name) for name in BUILT}
    texts = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: gcnsim\nVersion: {version}\n"
                            f"Summary: {SUMMARY}\nRequires-Python: >=3.10\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: gcnsim\nRoot-Is-Purelib: false\n"
                         f"Tag: {tag}\n",
        f"{info}/entry_points.txt": "[console_scripts]\ngcnsim = gcnsim.__main__:main\n",
    }
    record = [record_line(name, path.read_bytes()) for name, path in files.items()]
    record += [record_line(name, text.encode()) for name, text in texts.items()]
    texts[f"{info}/RECORD"] = "".join(record) + f"{info}/RECORD,,\n"
    wheel_name = f"gcnsim-{version}-{tag}.whl"
    with tempfile.TemporaryDirectory(dir=wheel_directory) as scratch:
        with ZipFile(Path(scratch, wheel_name), "w", ZIP_DEFLATED,
                     strict_timestamps=False) as wheel:
            for name, path in files.items():
                wheel.write(path, name)
            for name, text in texts.items():
                wheel.writestr(name, text)
        Path(scratch, wheel_name).replace(Path(wheel_directory, wheel_name))
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    make("dist")
    name = f"gcnsim-{make('version')}.tar.gz"
    shutil.move(name, Path(sdist_directory, name))
    return name
