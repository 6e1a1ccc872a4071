"""What WhatsApp writes in place of a message, in the languages for which it is known."""

from textkin.messages import summary


def _sentences(kind: str, text: str) -> dict[str, str]:
    """Map each sentence, with and without a full stop, to its kind."""
    sentences = [sentence.strip() for sentence in text.split("|")]
    return {sentence + stop: kind for sentence in sentences for stop in ("", ".")}


IPHONE_MEDIA = _sentences(
    summary.MEDIA,
    """image omitted | video omitted | audio omitted | sticker omitted | GIF omitted
    | document omitted | Contact card omitted | video note omitted
    | Bild weggelassen | Video weggelassen | Audio weggelassen | Sticker weggelassen
    | GIF weggelassen | Dokument weggelassen | Kontaktkarte ausgelassen
    | image absente | vidéo absente | audio omis | sticker omis | GIF retiré | document manquant
    | Fiche contact manquante
    | imagen omitida | Video omitido | video omitido | audio omitido | sticker omitido
    | GIF omitido | documento omitido | Tarjeta de contacto omitida
    | immagine omessa | video omesso | audio omesso | documento omesso | sticker non incluso
    | GIF esclusa | Scheda contatto omessa | لم يتم إدراج الصورة""",
)

PLACEHOLDERS = (
    _sentences(
        summary.DELETED,
        """This message was deleted | You deleted this message
        | Diese Nachricht wurde gelöscht | Du hast diese Nachricht gelöscht
        | Ce message a été supprimé | Vous avez supprimé ce message
        | Se eliminó este mensaje | Eliminaste este mensaje | Este mensaje fue eliminado
        | Questo messaggio è stato eliminato | Hai eliminato questo messaggio
        | Dit bericht is verwijderd | U hebt dit bericht verwijderd | Je hebt dit bericht verwijderd
        | Данное сообщение удалено | Вы удалили данное сообщение
        | Esta mensagem foi apagada | Mensagem apagada | Você apagou esta mensagem
        | Pesan ini telah dihapus | Pesan ini dihapus | Anda menghapus pesan ini
        | Bu mesaj silindi | Bu mesajı sildiniz | Tämä viesti poistettiin | Poistit tämän viestin
        | تم حذف هذه الرسالة""",
    )
    | _sentences(
        summary.CALL,
        """Missed voice call | Missed video call | Missed group voice call | Missed group video call
        | Verpasster Sprachanruf | Verpasster Videoanruf | Llamada perdida | Videollamada perdida
        | Appel vocal manqué | Appel vidéo manqué | Chiamata vocale persa | Videochiamata persa
        | Chamada de voz perdida | Chamada de vídeo perdida | Gemiste spraakoproep
        | Gemist videogesprek | Пропущенный аудиозвонок | Пропущенный видеозвонок""",
    )
    | _sentences(
        summary.LOCATION,
        "live location shared | Live-Standort wird geteilt | ubicación en tiempo real compartida",
    )
    | _sentences(
        summary.NOTICE,
        """Waiting for this message | Waiting for this message. This may take a while
        | Warte auf diese Nachricht | Esperando este mensaje""",
    )
    | {"null": summary.MEDIA, "<Media omitted>": summary.MEDIA, "": summary.EMPTY}
)

ATTACHED = _sentences(
    summary.MEDIA,
    """file attached | datei angehängt | archivo adjunto | bestand bijgevoegd | файл добавлен
    | fichier joint | file allegato | arquivo anexado | ficheiro anexado | file terlampir
    | dosya ekli""",
)

EDITED = (
    "message was edited|nachricht wurde bearbeitet|editó este mensaje|message a été modifié"
    "|mensagem (?:foi )?editada|messaggio è stato modificato|bericht is bewerkt"
    "|сообщение (?:было )?(?:изменено|отредактировано)|pesan ini (?:telah )?diedit|mesaj düzenlendi"
)

# An iPhone's notices have an author, and only these words betray them once the marks are gone.
NOTICE_STARTS = (
    "Messages and calls are end-to-end encrypted.",
    "Messages to this chat and calls are now secured",
    "Messages to this group are now secured",
    "Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.",
    "Les messages et les appels sont chiffrés de bout en bout.",
    "Los mensajes y las llamadas están cifrados de extremo a extremo.",
    "I messaggi e le chiamate sono crittografati end-to-end.",
    "Your security code with ",
)
CALL_STARTS = ("Voice call, ", "Video call, ", "Missed voice call, ", "Missed video call, ")
DEEDS = (
    r"(?:created (?:this )?group(?: [“\"].*)?|added you|left|joined using this group's invite link"
    r"|changed (?:the subject|the group name|the group description|this group's icon).*"
    r"|changed their phone number.*|is a contact\.?|pinned a message)"
)
