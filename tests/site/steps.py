"""What a person does in the app. The benchmark and the picture share this."""

from datetime import datetime, timedelta
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "examples" / "allotment.txt"
CHAT = """async () => (await import(document.querySelector('[href$="/chat.js"]').href)).chat"""
FRAME = "document.querySelector('#report-page iframe:only-child:not(.loading)')?.contentDocument"


def screen(tab):
    return tab.run("() => document.body.dataset.screen")


def reaches(tab, name):
    tab.until(
        "name => document.body.dataset.screen === name || !problem.hidden && name !== 'pick'", name
    )
    assert screen(tab) == name, tab.text("#problem")


def is_told(tab, words):
    tab.until("words => !problem.hidden && problem.innerText.includes(words)", words)


def go_home(tab):
    while screen(tab) != "home":
        before = screen(tab)
        tab.tap("Back")
        tab.until(lambda before: screen(tab) != before, before)


def start_again(tab):
    """Return to the first screen with no chat, as removing each file does, without a restart."""
    go_home(tab)
    tab.run("() => document.getElementById('home-chat').click()")
    while tab.run("() => picked.children.length"):
        tab.tap("Remove")
        reaches(tab, "pick")
    go_home(tab)


def pick(tab, job, *exports):
    start_again(tab)
    tab.tap(job)
    tab.pick("#files", *exports)


def finished_report(tab):
    """Wait for the complete report, and return its text."""
    reaches(tab, "report")
    tab.until("() => words.hidden || !document.getElementById('words-retry').hidden")
    assert tab.run("() => words.hidden"), tab.text("#words")
    return tab.until(f"() => {FRAME}?.body.textContent")


def check(tab, sender, texts):
    reaches(tab, "verify")
    tab.fill("#claimed", sender)
    tab.fill("#questioned", "\n".join(texts))
    tab.tap("Check")
    reaches(tab, "verdict")
    return tab.run("() => ({ ...verdict.dataset })")


def saved(tab, button):
    """Tap a button, and return the bytes of the file that it hands to the browser."""
    tab.run("""() => {
        window.saving = null;
        window.blobs ??= new Map();
        window.plainAddress ??= URL.createObjectURL;
        URL.createObjectURL = (blob) => {
            const address = plainAddress(blob);
            blobs.set(address, blob);
            return address;
        };
        HTMLAnchorElement.prototype.click = function () { window.saving = blobs.get(this.href); };
    }""")
    tab.tap(button)
    tab.until("() => Boolean(window.saving)")
    return bytes.fromhex(tab.run("async () => (await window.saving.bytes()).toHex()"))


def write_chat(path, messages):
    """Save (sender, text) pairs as a WhatsApp export, one every few minutes from 2021 on."""
    start = datetime(2021, 1, 13)
    lines = (
        f"{start + timedelta(minutes=3 * at):%d/%m/%Y, %H:%M} - {sender}: {text}\n"
        for at, (sender, text) in enumerate(messages)
    )
    path.write_text("".join(lines), encoding="utf-8")
    return path
