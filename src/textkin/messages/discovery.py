"""Finding the files of messages in the paths that a user gives."""

import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from textkin.messages import formats, limits
from textkin.messages.archives import folder_files, single_file, zip_files
from textkin.messages.attachments import without_attachments
from textkin.messages.context import Companions
from textkin.messages.errors import ReadingProblem, UnreadableInput
from textkin.messages.formats import Companion, Finding, Format, Found
from textkin.messages.source import Source
from textkin.messages.summary import OTHER_FILE, Summary
from textkin.messages.unread import BINARY, DOCUMENT, EMPTY, HTML, ZIP, Unread

# Exports hold these by the thousand, so they are passed over unopened.
_MEDIA = re.compile(
    r"\.(jpe?g|png|gif|webp|heic|svg|tgs|mp[34]|m4a|mov|webm|opus|ogg|aac|wav|pdf|vcf|docx)$",
    re.IGNORECASE,
)
_NO_SENDER = re.compile(r"readme|licen[cs]e|_chat|.*whatsapp.*", re.IGNORECASE)
_PAGES_OF_EXPORTS = re.compile(r"messages?_?\d*\.html", re.IGNORECASE)


@dataclass
class Discovery:
    """Walks inputs. Their zips stay open until `stack` closes."""

    stack: ExitStack
    summary: Summary
    columns: Mapping[str, str]
    companions: Companions = field(default_factory=Companions)

    def files(self, path: Path) -> Found:
        """Return the files of messages that an input holds, and note why if it holds none."""
        if not path.exists():  # A slip in typing is refused, even beside good inputs.
            raise UnreadableInput(f"{path} does not exist", "check the path")
        try:
            return self._files(path)
        except UnreadableInput as error:
            self.summary.skipped.append(error)
            return []

    def _files(self, path: Path) -> Found:
        try:
            if path.is_dir():
                return self._collection(path, folder_files(path), depth=0)
            finding, source = self._identify(single_file(path))
        except PermissionError:
            if not {"Library", "Messages"} <= set(path.absolute().parts):
                raise UnreadableInput(f"{path} may not be read", "check its permissions") from None
            raise UnreadableInput(
                f"{path} is protected by macOS",
                "give your terminal Full Disk Access in System Settings, under Privacy & Security",
            ) from None
        if finding is ZIP:
            return self._archive(source, depth=1)
        if isinstance(finding, Unread):
            raise finding.error(source.path)
        if isinstance(finding, Companion):
            self.companions.add(finding.kind, source)
            return []
        return [(finding, source)]

    def _identify(self, source: Source) -> tuple[Finding, Source]:
        head = source.head()
        if head.startswith(b"\x1f\x8b"):
            source = source.gunzipped()
            head = source.head()
        return formats.recognise(source.path.name, head, self.columns), source

    def _archive(self, source: Source, depth: int) -> Found:
        if depth > limits.ARCHIVE_DEPTH:
            raise source.refusal(
                f"is past the limit of {limits.ARCHIVE_DEPTH} zips inside each other", "unzip it"
            )
        members = zip_files(source, self.stack)
        if any(member.path.match("xl/workbook.xml") for member in members):
            return [(formats.WORKBOOK, source)]
        if any(member.path.name in ("[Content_Types].xml", "mimetype") for member in members):
            raise DOCUMENT.error(source.path)
        return self._collection(source.path, members, depth)

    def _collection(self, path: PurePath, members: Iterable[Source], depth: int) -> Found:
        found: Found = []
        unread: list[tuple[Unread, Source]] = []
        companions = 0
        for member in members:
            finding, source = self._member(member)
            if isinstance(finding, Format):
                found.append((finding, source))
            elif isinstance(finding, Companion):
                self.companions.add(finding.kind, source)
                companions += 1
            else:
                unread.append((finding, source))
        count = len(found) + len(unread)
        zips = [source for why, source in unread if why is ZIP]
        found, zips = without_attachments(found, zips, zipped=depth > 0)
        failures, inner = self._inner_archives(zips, depth + 1)
        # A workbook beside a file for each sender holds their labels, or the like.
        if all(kind is formats.WORKBOOK for kind, _ in found) and _text_files(unread, least=2):
            found = []
        if not found and not inner and not companions:
            found = _text_files(unread, least=2 if depth else 1)
        elif found and all(k.style == "corpus" for k, _ in found) and _text_files(unread, least=2):
            self.summary.remarks.append(
                ReadingProblem(
                    f"The .txt files in {path} were passed over for {found[0][1].path.name}",
                    "if each holds a sender's messages, put them in a folder of their own",
                )
            )
        if not found and not inner:
            error = failures[0] if failures else _nothing_in(path, unread)
            if not companions or any(why.telling for why, _ in unread):
                raise error
        self.summary.skipped += failures
        self.summary.skipped += [why.error(s.path) for why, s in unread if _is_missed(why, s)]
        self.summary.left_out[OTHER_FILE] += count - len(found) - len(zips)
        return found + inner

    def _member(self, member: Source) -> tuple[Finding, Source]:
        if _MEDIA.search(member.path.name):
            return BINARY, member
        return self._identify(member)

    def _inner_archives(
        self, zips: list[Source], depth: int
    ) -> tuple[list[UnreadableInput], Found]:
        failures, found = [], []
        for source in zips:
            try:
                found += self._archive(source, depth)
            except UnreadableInput as error:
                failures.append(error)
        return failures, found


def _text_files(unread: list[tuple[Unread, Source]], least: int) -> Found:
    """Take the text files as one for each sender, unless this is the wrong kind of export."""
    if any(why.telling for why, _ in unread):
        return []
    found = [
        (formats.TEXT_FILES, source)
        for why, source in unread
        if source.path.name.lower().endswith((".txt", ".txt.gz"))
        and not why.binary
        and not _NO_SENDER.fullmatch(source.stem)
    ]
    return found if len(found) >= least else []


def _is_missed(why: Unread, source: Source) -> bool:
    """Tell whether a file that was passed over beside readable ones may hold messages."""
    if why is HTML:
        return bool(_PAGES_OF_EXPORTS.fullmatch(source.path.name))
    if why is EMPTY:
        return source.path.suffix in (".json", ".jsonl", ".js", ".csv", ".xml", ".zip", ".db")
    return why.telling


def _nothing_in(path: PurePath, unread: list[tuple[Unread, Source]]) -> UnreadableInput:
    if not unread:
        return UnreadableInput(f"{path} is empty", "export or copy it again")
    telling = [pair for pair in unread if pair[0].telling]
    texts = [pair for pair in unread if not pair[0].binary]
    if telling or len(texts) == 1:
        why, source = (telling or texts)[0]
        return why.error(source.path)
    return UnreadableInput(
        f"{path} holds no chat export, table of messages or .txt file for each sender",
        "give the zip or text file that the chat app exports",
    )
