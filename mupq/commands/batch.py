"""Runs a task on every folder, side by side, and sums up."""

import argparse
import textwrap
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from mupq import catalog
from mupq.build import unused_settings
from mupq.catalog import Folder
from mupq.checks.verdict import Verdict
from mupq.errors import Cancelled, Failure, Fatal, ForAnotherSystem, TooBig, Unfit
from mupq.rig import Overflow, Rig, room
from mupq.system import console, process

Task = Callable[[Rig, Folder], Verdict | str]  # returns what there is to say of a success


def list_folders(folders: Sequence[Folder]) -> int:
    for folder in folders:
        console.say(str(folder))
    return 0


class Batch:
    def __init__(
        self,
        options: argparse.Namespace,
        rig: Rig | Mapping[Folder, Rig],
        folders: Sequence[Folder],
    ) -> None:
        """Takes one rig for all folders, or one for each."""
        self.options, self.folders = options, folders
        self.rigs = dict.fromkeys(folders, rig) if isinstance(rig, Rig) else rig
        self.verdicts: dict[Folder, str] = {}
        self.fatal: Fatal | None = None

    def _is_asked_for(self, folder: Folder, by_scheme: bool = True) -> bool:
        named = () if self.options.exclude else self.options.select
        return catalog.is_named(folder, named) or (by_scheme and folder.scheme in named)

    def _fitted(self, task: Task, rig: Rig, folder: Folder) -> tuple[Verdict | str, str]:
        """With what there is to say of the layout of memory that it took."""
        try:
            verdict, config = room.with_room(rig, lambda moved: task(moved, folder))
        except Overflow as overflow:
            if self._is_asked_for(folder) or not room.fits_a_larger_board(rig, folder, overflow):
                raise
            raise TooBig(f"it does not fit the board: {overflow}") from None
        return verdict, room.remark(rig.builder.config, config)

    def _verdict(self, task: Task, rig: Rig, folder: Folder) -> tuple[str, str]:
        try:
            for warning in unused_settings.warnings(folder, rig.builder.config.common):
                console.note_once(f"warning: {warning}")
            verdict, moves = self._fitted(task, rig, folder)
            words = verdict if isinstance(verdict, str) else verdict.words
            first, newline, rest = words.partition("\n")
            words = "; ".join(filter(None, (first, moves))) + newline + rest
            if isinstance(verdict, str):
                return "SUCCESSFUL", words
            missing = verdict.unexcused(rig.waived_for(folder)) if verdict.left_out else []
            return "INCOMPLETE" if missing else "SUCCESSFUL", "\n".join([words, *missing])
        except Unfit as failure:
            asked_for = self._is_asked_for(folder, not isinstance(failure, ForAnotherSystem))
            return "FAILED" if asked_for else "SKIPPED", f"\n{folder}: {failure}"
        except (Failure, OSError) as failure:
            return "FAILED", f"\n{folder}: {failure}"

    def _run_one(self, task: Task, bars: console.Bars, folder: Folder) -> None:
        if self.fatal or process.cancelled.is_set():
            return
        try:
            with bars.bar(f"{folder.scheme}/{folder.implementation}") as show:
                verdict, words = self._verdict(task, replace(self.rigs[folder], show=show), folder)
        except Fatal as fatal:
            self.fatal = fatal
        except Cancelled:
            pass
        else:
            self.verdicts[folder] = verdict
            remark, _, details = words.partition("\n")
            line = f"{folder.scheme} - {folder.variant} {verdict}"
            line += f" ({remark})" if remark else ""
            console.say(f"{line}\n{textwrap.indent(details, '    ')}".rstrip())

    def run(self, task: Task) -> None:
        is_parallel = all(rig.platform.parallel for rig in self.rigs.values())
        workers = self.options.jobs if is_parallel else 1
        with console.Bars(len(self.folders)) as bars, ThreadPoolExecutor(workers) as pool:
            try:
                for done in [pool.submit(self._run_one, task, bars, f) for f in self.folders]:
                    done.result()
            except BaseException:
                process.cancelled.set()
                raise

    def finish(self) -> int:
        """Prints the summary, and gives the exit status."""
        named = {
            word: [str(f) for f in self.folders if self.verdicts.get(f) == verdict]
            for word, verdict in (
                ("passed", "SUCCESSFUL"),
                ("failed", "FAILED"),
                ("skipped", "SKIPPED"),
                ("incomplete", "INCOMPLETE"),
            )
        }
        counts = [
            f"{len(names)} {word}" for word, names in named.items() if names or word == "passed"
        ]
        if left := len(self.folders) - len(self.verdicts):
            counts.append(f"{left} not finished")
        lines = [f"  {word}: {name}" for word in list(named)[1:] for name in named[word]]
        console.say("\n".join([f"Summary: {', '.join(counts)}", *lines]))
        if self.fatal:
            raise self.fatal
        process.check_cancelled()
        all_skipped = self.folders and not named["passed"]  # a shard may have no folder at all
        return int(bool(named["failed"] or named["incomplete"] or all_skipped))
