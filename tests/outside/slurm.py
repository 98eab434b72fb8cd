#!/usr/bin/python3
"""Runs the manual's Slurm recipe on a cluster of one node.

The cluster has namespaces of its own, so it has no network but loopback, and ends with the test.
Making them needs root, as Slurm does.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

SECONDS = 180


def isolate() -> None:
    if os.getpid() != 1:
        words = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc",
                 sys.argv[0]]
        if os.geteuid() != 0:
            words.insert(0, "sudo")
        os.execvp(words[0], words)
    # Slurm resolves no name on a host whose only address is 127.0.0.1.
    for command in "hostname localhost", "ip link set lo up", "ip address add 127.0.0.2/8 dev lo":
        subprocess.run(command.split(), check=True)


def configuration(home: Path) -> str:
    return f"""
        ClusterName=gcnsim
        SlurmctldHost=localhost(127.0.0.1)
        AuthInfo=socket={home}/munge.socket
        StateSaveLocation={home}/state
        SlurmdSpoolDir={home}/spool
        SlurmctldPidFile={home}/slurmctld.pid
        SlurmdPidFile={home}/slurmd.pid
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        MpiDefault=none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SlurmdParameters=config_overrides
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
        PartitionName=all Nodes=localhost Default=YES
    """


def start_cluster(home: Path, daemons: ExitStack) -> None:
    def start(*words: str) -> None:
        log = daemons.enter_context((home / f"{words[0]}.log").open("w"))
        daemon = daemons.enter_context(subprocess.Popen(words, stdout=log, stderr=log))
        daemons.callback(daemon.terminate)

    (home / "munge.key").write_bytes(os.urandom(64))
    (home / "munge.key").chmod(0o600)
    (home / "slurm.conf").write_text(configuration(home))
    (home / "spool").mkdir()
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")
    start("munged", "--foreground", "--force", f"--socket={home}/munge.socket",
          *(f"--{name}-file={home}/munge.{name}" for name in ("key", "pid", "seed")))
    deadline = time.monotonic() + SECONDS
    while not (home / "munge.socket").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    start("slurmctld", "-D")
    start("slurmd", "-D", "-N", "localhost")


def main() -> None:
    [recipe] = re.findall(r"```sh\n(sbatch .*?)```", Path("docs/ci.md").read_text(), re.DOTALL)
    os.environ["PATH"] = f"{Path('build').resolve()}:{os.environ['PATH']}:/usr/sbin"
    isolate()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as daemons:
        home = Path(scratch)
        work = shutil.copytree("docs/examples/ci", home / "work")
        start_cluster(home, daemons)
        done = subprocess.run(["sh", "-c", recipe], cwd=work, timeout=SECONDS, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        shards = [path.read_text().splitlines() for path in work.glob("verdicts-*.jsonl")]
        saved = [json.loads(line).get("case") for shard in shards for line in shard]
        if (done.returncode != 1 or "6 functions: 4 match, 2 mismatch\n" not in done.stdout
                or len(shards) != 4 or sum((work / case).exists() for case in saved if case) != 2):
            logs = "".join(path.read_text() for path in home.rglob("*") if path.suffix in
                           (".log", ".out"))
            raise SystemExit(f"{logs}\nexit {done.returncode}:\n{done.stdout}")
    print("four shards ran under Slurm, and merged into one verdict")


if __name__ == "__main__":
    main()
