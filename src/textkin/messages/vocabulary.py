"""Words that apps use in their notices, in the languages that the apps come in."""

import re
from unicodedata import normalize

from textkin.messages.limits import NAME_CHARACTERS


def phrases(text: str) -> list[str]:
    """Split a list that has a bar or a line break between its entries."""
    return [phrase.strip() for phrase in text.replace("\n", "|").split("|") if phrase.strip()]


def as_written(text: str) -> str:
    """Return a short text as an app would have written it, before an editor changed it."""
    return normalize("NFC", text.replace("\xa0", " ")) if len(text) < NAME_CHARACTERS else text


def any_of(text: str) -> str:
    """Return a pattern for any entry of such a list."""
    return f"(?:{'|'.join(map(re.escape, phrases(text)))})"


MESSAGE = any_of(
    """messag | missatge | mensaj | mensag | mesaj | mesej | mesazh | mensahe | nachricht
    bericht | boodskap | besked | melding | meddeland | viesti | sõnum | ziņ | žinut
    üzenet | wiadomoś | zpráv | správ | sporočil | poruk | pesan | xabar | ismarıc | ujumbe
    teachtaireacht | tin nhắn | сообщени | повідомлен | съобщени | порук | порак | хабар
    μήνυμ | הודע | رسال | پیام | پیغام | میسج | मैसेज | मेसेज | संदेश | মেসেজ | বার্তা
    મેસેજ | સંદેશ | ਸੁਨੇਹ | மெசேஜ | செய்தி | మెసేజ్ | సందేశ | ಸಂದೇಶ | ಮೆಸೇಜ್ | സന്ദേശ
    മെസേജ | መልዕክት | ข้อความ | ຂໍ້ຄວາມ | メッセージ | 메시지 | 消息 | 訊息 | 信息"""
)
"""The stem of the word for a message, in lower case."""
