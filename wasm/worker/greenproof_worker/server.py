"""Answers jobs by forking pytest at one of two moments.

The first is just before any file with a mutant is imported. A fork of that is a fresh process, as far as those files
can tell, without pytest's start-up. The second is when one such fork has collected the tests. A fork of that needs
only one function replaced.
"""

from __future__ import annotations

import gc
import os
import sys
import threading
import time
from typing import NoReturn

from . import process
from .coverage import Coverage
from .mutant import LiveFunctions, on_disk
from .process import Journal
from .protocol import Channel, Job, Reply, Setup


class Server:
    def __init__(self, setup: Setup, journal: Journal, channel: Channel, job: Job | None) -> None:
        self.journal = journal
        self.coverage = Coverage(setup["targets"])
        self.started = time.monotonic()
        self._channel = channel
        self._packages = {target["module"].split(".")[0] for target in setup["targets"]}
        # Set in a process that runs tests.
        self._job = job
        self._is_first = job is None
        self._collector: Channel | None = None
        self._may_collect = True

    def watch_imports(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self._packages and threading.current_thread() is threading.main_thread():
            self.before_import()

    def before_import(self) -> None:
        """The first process stays in here. Only its forks return."""
        if not self._is_first:
            return
        self._is_first = False
        sys.meta_path.remove(self)
        can_fork = hasattr(os, "fork") and threading.active_count() == 1 and not self.coverage.any_imported()
        gc.freeze()
        for job in iter(self._channel.receive, None):
            wants_collected = can_fork and not job["fresh"]
            if wants_collected and self._may_collect and self._fork_collector(job):
                return
            with on_disk(job["edit"]) as keep:
                reply = self._ask_collector(job) if wants_collected else None
                reply = reply or (process.fork if can_fork else process.spawn)(self.journal, job)
                if reply is None:
                    keep()
                    self.begin(job)
                    return
            self._channel.send(reply)
        os._exit(0)

    def after_collection(self, is_sound: bool) -> Job:
        """The collector stays in here. Its forks return, and so does a fresh process."""
        if self._job:
            return self._job
        self.coverage.stop()
        # A fork would lose the other threads.
        if not is_sound or threading.active_count() > 1:
            os._exit(0)
        functions = LiveFunctions(self.coverage)
        gc.freeze()
        self._channel.send("ready")
        for job in iter(self._channel.receive, None):
            reply = process.fork(self.journal, job)
            if reply is None:
                if job["edit"] and not functions.replace(job["edit"]):
                    self.journal.finish({"outcome": "unpatchable"})
                return self.begin(job)
            self._channel.send(reply)
        os._exit(0)

    def begin(self, job: Job) -> Job:
        self._job = job
        self._channel.close()
        self.journal.watch(job)
        sys.dont_write_bytecode = job["edit"] is not None
        if job["trace"]:
            self.coverage.start()
        return job

    def ended(self, code: int) -> NoReturn:
        """pytest gave up before it ran any test."""
        sys.stdout.flush()
        sys.stderr.flush()
        reply: Reply = {"outcome": "crashed", "message": f"pytest ended with exit code {code}\n{self.journal.output()}"}
        if self._job:
            self.journal.finish(reply)
        if self._is_first:
            self._answer_all(reply)
        os._exit(0)

    def refuse(self, message: str) -> NoReturn:
        self._answer_all({"outcome": "refused", "message": message})

    def _answer_all(self, reply: Reply) -> NoReturn:
        for _ in iter(self._channel.receive, None):
            self._channel.send(reply)
        os._exit(0)

    def _fork_collector(self, job: Job) -> bool:
        """True in the collector."""
        self._may_collect = False
        jobs, replies = os.pipe(), os.pipe()
        ours, theirs = Channel(replies[0], jobs[1]), Channel(jobs[0], replies[1])
        if process.fork_exactly() == 0:
            ours.close()
            self._channel.close()
            self._channel = theirs
            if job["trace"]:
                self.coverage.start()
            return True
        theirs.close()
        self._collector = ours if ours.receive() else None
        return False

    def _ask_collector(self, job: Job) -> Reply | None:
        if not self._collector:
            return None
        self._collector.send(job)
        reply: Reply | None = self._collector.receive()
        if reply is None:
            self._collector = None
        return reply if reply and reply["outcome"] != "unpatchable" else None
