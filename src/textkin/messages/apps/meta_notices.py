"""The notices that Messenger and Instagram put in a row's content, under a real sender.

They follow the account's language, and no list of them is published. So each is known by its
structure first: a share's notice has the share beside it, a reaction ends in a space that nobody
can send, and the others speak of their own sender by name.
"""

import re
from typing import Any

from textkin.messages import summary
from textkin.messages.vocabulary import MESSAGE, any_of, phrases

_EMOJI = (
    "[\u203c-\u2b55\U0001f000-\U0001faff][\u200d\u203c-\u2b55\ufe0f\U0001f000-\U0001faff]{0,15}"
)
_LIKES = set(
    phrases(
        """liked a message | a aimé un message | gefällt eine nachricht
    hat eine nachricht geliked | hat eine nachricht gelikt
    hat eine nachricht mit gefällt mir markiert | eine nachricht mit gefällt mir markiert
    nachricht mit gefällt mir markiert | le gustó un mensaje | le gusta un mensaje
    le ha gustado un mensaje | ha indicado que le gusta un mensaje
    indicó que le gusta un mensaje | curtiu uma mensagem | gostou de uma mensagem
    ha messo mi piace a un messaggio | piace un messaggio | vindt een bericht leuk
    vond een bericht leuk | heeft een bericht geliket | gillade ett meddelande
    har gillat ett meddelande | synes godt om en besked | syntes godt om en besked
    likte en melding | tykkäsi viestistä | polubił(a) wiadomość | polubiono wiadomość
    lubi wiadomość | to se mi líbí u zprávy | kedvelt egy üzenetet | a apreciat un mesaj
    bir mesajı beğendi | menyukai pesan | menyukai sebuah pesan | menyukai mesej
    đã thích một tin nhắn | нравится сообщение | понравилось сообщение
    вподобав повідомлення | вподобує повідомлення | хареса съобщение | أعجب برسالة
    تم تسجيل الإعجاب برسالة | ถูกใจข้อความ | メッセージにいいね！しました
    メッセージにいいねしました | 메시지를 좋아합니다 | 赞了一条消息 | 对一条消息点了赞
    對訊息按讚 | 說一則訊息讚"""
    )
)
_REACTED = re.compile(
    any_of(
        """reacted _ to your message | a réagi _ à votre message | a réagi avec _ à votre message
    a réagi par _ à votre message | hat mit _ auf deine nachricht reagiert
    mit _ auf deine nachricht reagiert | reaccionó con _ a tu mensaje
    reaccionó _ a tu mensaje | ha reaccionado con _ a tu mensaje
    reagiu com _ à sua mensagem | reagiu _ à sua mensagem | reagiu com _ à tua mensagem
    ha reagito con _ al tuo messaggio | ha aggiunto la reazione _ al tuo messaggio
    heeft met _ gereageerd op je bericht | reageerde met _ op je bericht
    mesajına _ ifadesini bıraktı | mesajına _ ile tepki verdi"""
    )
)
_ATTACHMENT = any_of(
    """attachment | pièce jointe | anhang | adjunto | anexo | allegato | bijlage | bilaga
    vedhæft | vedlegg | liitteen | załącznik | přílohu | prílohu | mellékletet | atașare
    atașament | privitak | bir ek | bir dosya eki | lampiran | đính kèm | вложение
    вкладення | прикачен | συνημμένο | קובץ מצורף | مرفق | پیوست | अटैचमेंट | ไฟล์แนบ
    添付ファイル | 첨부 파일 | 附件"""
)
_YOU = any_of(
    """you sent | vous avez envoyé | du hast | enviaste | has enviado | você enviou
    hai inviato | je hebt | du skickade | du har | du sendte | lähetit | wysłałeś | wysłano
    anda mengirim | bạn đã gửi | вы отправили | ви надіслали"""
)
_SETTING = any_of(
    """groupe | gruppe | grupo | gruppo | groep | grupp | grupę | grupy | grupie | grubu
    gruptan | gruba | групп | груп | グループ | 그룹 | 群组 | 群組 | sondage | umfrage
    encuesta | enquete | sondaggio | ankie | anket | опрос | thème | design | tema | thema
    motyw | тему | pseudo | spitzname | apodo | apelido | soprannome | bijnaam | takma ad
    appel | anruf | llamada | chamada | ligação | chiamata | oproep | połączeni | звон
    videochat | chat vidéo | discussion vidéo"""
)
_QUIET_MODE = any_of(
    """quiet mode | sleep mode | mode silencieux | mode veille | ruhemodus | schlafmodus
    modo silencioso | modo descanso | modo de descanso | modalità silenziosa
    non disturbare | stille modus | stiltemodus | tyst läge | stilletilstand | stillemodus
    hiljai | tryb cichy | trybie cichym | tryb ciszy | tich | csendes mód | silențios
    sessiz mod | mode senyap | mode tenang | chế độ im lặng | тих | не беспокоить | الهادئ
    โหมดเงียบ | 静かモード | おやすみモード | 방해 금지 모드 | 安静模式 | 安靜模式"""
)
_NOTIFIED = any_of(
    """notif | benachrichtig | avis | averti | informé | melding | varsl | underret | ilmoit
    powiadom | upozor | értesít | bildiri | diberi tahu | thông báo | уведомл | сповіщ
    إشعار | แจ้งเตือน | 通知 | お知らせ | 알림"""
)
_MESSAGE = re.compile(MESSAGE)
_ENGLISH_REACTION = re.compile(r"(?:.{1,60} r|R)eacted [^\sa-zA-Z]{1,16} to your message ?")
_DEED = re.compile(
    r"(?P<actor>[^\n]{1,80}?) (?:"
    r"(?:sent|shared) (?:an? (?:attachment|photo|video|link|sticker|GIF|voice message|location"
    r"|live location|story|post|reel)|\d+ (?:photos|videos|attachments))"
    r"|created a poll: .+|(?:voted for|removed (?:\w+ )?vote|changed \w+ vote|added) .+ the poll"
    r"|named the group .+|(?:changed|removed) the group (?:photo|name)|created the group"
    r"|changed the (?:chat )?theme(?: to .+)?|set the (?:emoji|quick reaction) to .+"
    r"|(?:set|cleared) (?:the|your|(?:his|her|their) own) nickname(?: .+)?"
    r"|(?:left|joined) the (?:group|call|video chat)|added .+ to the group"
    r"|removed .+ from the group|(?:un)?pinned a message|(?:liked|unsent) a message"
    r"|started (?:a|an audio|a video) (?:call|chat)|missed (?:a|your) (?:video )?(?:call|chat)"
    r"(?: (?:from|with) .+)?)\.?"
)
_DEED_WORDS = re.compile(
    r"(?:ed|nt|et|ft) (?:an?|the|your|for|his|her|their|\d+) | the group| poll"
)
_NOTICES = (
    "This poll is no longer available.",
    "You are now connected on Messenger",
    "You are now connected on Messenger.",
    "The video chat ended.",
    "The video call ended.",
    "The call ended.",
)
_ATTACHED = ("share", "photos", "videos", "audio_files", "files", "gifs", "sticker")


def not_typed(row: dict[str, Any], sender: str, text: str) -> str | None:
    """Name the kind of a row that holds nothing typed."""
    if row.get("is_unsent") or row.get("isUnsent"):
        return summary.DELETED
    if "call_duration" in row or row.get("type") == "Call":
        return summary.CALL
    if row.get("type") in ("Subscribe", "Unsubscribe") or text in _NOTICES:
        return summary.NOTICE
    if not text:
        return summary.MEDIA
    if len(text) < 500 and "\n" not in text and (kind := _by_wording(row, sender, text)):
        return kind
    return None if sender else summary.NO_SENDER


def _by_wording(row: dict[str, Any], sender: str, text: str) -> str | None:
    lower = text.lower()
    deed = _about(sender.lower(), lower)
    if _MESSAGE.search(lower) and (kind := _about_a_message(text, deed or lower)):
        return kind
    if "share" in row or text[-1] in ".。":
        attached = any(key in row for key in _ATTACHED) and "://" not in text and len(text) < 120
        if re.search(_ATTACHMENT, lower):
            if attached or (len(deed or lower) < 45 and (deed or re.match(_YOU, lower))):
                return summary.MEDIA
        elif deed and "share" in row and attached:
            return summary.MEDIA
        if deed and re.search(_SETTING, deed) and not re.search(r"\b(?:the|is|and)\b|,", deed):
            return summary.NOTICE
    if _DEED_WORDS.search(text) and (english := _DEED.fullmatch(text)):
        if "share" in row or text.endswith(" sent an attachment."):
            return summary.MEDIA
        # A notice is about its own sender. Said of someone else, the sentence was typed.
        about_sender = f"{sender} ".startswith(f"{english['actor']} ")
        if about_sender or (english["actor"] in ("You", "A contact") and text.endswith(".")):
            return summary.NOTICE
    return None


def _about(sender: str, text: str) -> str:
    """Return the rest of a sentence that starts with its sender's whole or first name."""
    for name in (sender, sender.partition(" ")[0]):
        for start in (name, f"a {name}"):
            # Chinese, Japanese and Korean go on from a name with no space.
            rest = text[len(start) :] if name and text.startswith(start) else ""
            if rest and (rest[0] in " ," or rest[0] > "\u3000"):
                return rest.lstrip(" ,")
    return ""


def _about_a_message(text: str, deed: str) -> str | None:
    bare = re.sub('["„“”«»「」]', "", deed).strip(" .。")
    named = deed != text.lower()
    # A notice that does not start with a name starts with a capital, where the script has them.
    if bare in _LIKES and (named or not text[0].islower()):
        return summary.REACTION
    shape, emoji = re.subn(_EMOJI, "_", bare)
    if emoji == 1 and len(shape) < 100 and (text[-1] == " " or _REACTED.fullmatch(shape)):
        return summary.REACTION if text[-1] == " " or named or text[0].isupper() else None
    if _ENGLISH_REACTION.fullmatch(text):
        return summary.REACTION
    quiet = len(bare) > 25 and text[-1] in ".。" and re.search(_QUIET_MODE, bare)
    return summary.NOTICE if quiet and re.search(_NOTIFIED, bare) else None
