"""Drives a home the way a user does: through the `doxa` command."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

import doxa
from doxa import local
from doxa.local import processes
from doxa.settings import Settings

PATIENCE = 300


class Home:
    def __init__(self, path, **variables):
        self.path = path
        self.settings = Settings(home=path)
        self.env = os.environ | {"DOXA_HOME": str(path)} | variables
        self.commands = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for command in self.commands:
            command.kill()
            command.communicate()
        local.down(self.settings)

    def begin(self, *arguments):
        """Output goes to pipes, so a child that kept one open would make `communicate` hang."""
        command = subprocess.Popen(
            [Path(sys.executable).with_name("doxa"), *arguments],
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.commands.append(command)
        return command

    def finish(self, command):
        out, err = command.communicate(timeout=PATIENCE)
        self.commands.remove(command)
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(command.args, command.returncode, out, err)

    def run(self, *arguments):
        return self.finish(self.begin(*arguments))

    def up(self):
        done = self.run("up", "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    @property
    def pids(self):
        return local.status(self.settings).pids

    def client(self, project):
        return doxa.Client(project, home=self.path)


def eventually(condition):
    assert processes.wait_until(condition, PATIENCE)


def kill(pid):
    process = psutil.Process(pid)
    process.send_signal(signal.SIGKILL)
    eventually(lambda: not processes.alive(process))


def port_of(address):
    return int(address.rpartition(":")[2].partition("/")[0])
