"""The sizes past which an input is refused. Each is well above real use."""

MESSAGE_CHARACTERS = 1_000_000
NAME_CHARACTERS = 1_000
"""How much of a name is compared. Normalising a long run of accents takes quadratic time."""

LINE_BYTES = 16_000_000
"""A line of text, or an XML tag without its attachment."""

HELD_BYTES = 2 * 10**9
"""A file that is parsed whole, once unpacked."""

STREAMED_BYTES = 100 * 10**9
"""A file that is read piece by piece, once unpacked."""

PACKING_RATIO = 200
"""Chats pack 3 to 30 times. The ratio applies to files that unpack to more than `FREE_BYTES`."""

FREE_BYTES = 50 * 10**6
ARCHIVE_DEPTH = 3
XML_DEPTH = 100
